package io.varve.function;

import static io.varve.Type.BINARY;
import static io.varve.Type.BOOLEAN;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.orNull;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.transform;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Type;
import io.varve.function.value.Texts;
import io.varve.plan.Expr;
import io.varve.plan.Scalar;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The functions of text that Java computes, or that are made of others. */
final class TextLibrary {
  private static final List<Type> ONE = List.of(STRING);

  private TextLibrary() {}

  static void addTo(FunctionTable table) {
    table.add(
        "levenshtein",
        INT,
        2,
        List.of(STRING, STRING, INT),
        c -> Texts.distance(c.text(0), c.text(1), c.size() > 2 ? c.integer(2) : Integer.MAX_VALUE));
    table.add("soundex", STRING, 1, ONE, c -> Texts.soundex(c.text(0)));
    table.add("luhn_check", BOOLEAN, 1, ONE, c -> Texts.luhn(c.text(0)));
    table.add(
        "find_in_set",
        INT,
        2,
        List.of(STRING, STRING),
        c -> List.of(c.text(1).split(",", -1)).indexOf(c.text(0)) + 1);
    table.add(
        "quote",
        1,
        1,
        a ->
            apply(
                "concat",
                Expr.of("'"),
                apply("replace", a.text(0), Expr.of("'"), Expr.of("\\'")),
                Expr.of("'")));
    table.add(
        "bit_length", 1, 1, a -> apply("*", apply("octet_length", a.get(0)), integer(Byte.SIZE)));
    table.add("parse_url", STRING, 2, List.of(STRING, STRING, STRING), Texts::urlPart);
    table.add("try_parse_url", STRING, 2, List.of(STRING, STRING, STRING), orNull(Texts::urlPart));
    table.add("url_encode", STRING, 1, ONE, c -> URLEncoder.encode(c.text(0), UTF_8));
    table.add("url_decode", STRING, 1, ONE, c -> URLDecoder.decode(c.text(0), UTF_8));
    table.add("try_url_decode", STRING, 1, ONE, orNull(c -> URLDecoder.decode(c.text(0), UTF_8)));
    table.add(
        "regexp_instr",
        INT,
        2,
        List.of(STRING, STRING, INT),
        c ->
            Pattern.compile(c.text(1))
                .matcher(c.text(0))
                .results()
                .findFirst()
                .map(match -> match.start() + 1)
                .orElse(0));
    Scalar mask = table.implementWithNulls("mask", Texts::mask);
    table.add(
        "mask",
        1,
        5,
        a ->
            mask(
                mask,
                a.withDefaults(1, Expr.of("X"), Expr.of("x"), Expr.of("n"), Expr.nullOf(STRING))));
    // Text is always valid here.
    table.add("is_valid_utf8", 1, 1, a -> when(a.characters(0).isNotNull(), Expr.of(true)));
    table.add("make_valid_utf8 validate_utf8 try_validate_utf8", 1, 1, a -> a.characters(0));
    table.add("elt", 2, MANY, TextLibrary::elt);
    table.add("str_to_map", 1, 3, a -> toMap(a.withDefaults(1, Expr.of(","), Expr.of(":"))));
  }

  private static Expr mask(Scalar function, Arguments a) {
    List<Expr> operands = a.all(STRING).stream().map(Constants::fold).toList();
    if (!operands.stream()
        .skip(1)
        .allMatch(
            mark ->
                mark instanceof Expr.Literal literal
                    && Objects.toString(literal.value(), " ").length() == 1)) {
      throw a.unsupported("with these marks", "give one character or NULL for each, as a literal");
    }
    return new Expr.Call(function, operands, STRING);
  }

  private static Expr elt(Arguments a) {
    Arguments choices = a.from(1);
    Type type =
        choices.operands().stream().map(Expr::type).allMatch(BINARY::equals) ? BINARY : STRING;
    return Functions.item(
        Functions.call("array", choices.all(type)), apply("-", a.integer(0), integer(1)));
  }

  private static Expr toMap(Arguments a) {
    return let(
        transform(
            apply("split", a.text(0), a.text(1)),
            entry -> apply("split", entry, a.text(2), integer(2))),
        pairs ->
            when(
                a.text(2).isNotNull(),
                apply(
                    "map_from_arrays",
                    transform(pairs, pair -> apply("get", pair, integer(0))),
                    transform(pairs, pair -> apply("get", pair, integer(1))))));
  }
}
