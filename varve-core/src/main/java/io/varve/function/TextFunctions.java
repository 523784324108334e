package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.BOOLEAN;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Bytes;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.VolatileFunction;
import java.util.List;
import java.util.stream.IntStream;

/** Functions of text. */
final class TextFunctions {
  private static final Expr SPACE = Expr.of(" ");

  private TextFunctions() {}

  static void addTo(FunctionTable table) {
    table.add("concat ||", 0, MANY, TextFunctions::concat);
    table.add(
        "concat_ws", 1, MANY, a -> concatWith(a.size() == 1 ? a.with(a.get(0), Expr.of("")) : a));
    table.add("length len char_length character_length", 1, 1, TextFunctions::length);
    table.add("upper ucase", TextFunction.UPPER, STRING, STRING);
    table.add("lower lcase", TextFunction.LOWER, STRING, STRING);
    table.add("initcap", TextFunction.INITCAP, STRING, STRING);
    table.add("trim", 1, 2, a -> trim(TextFunction.TRIM, a));
    table.add("ltrim", 1, 2, a -> trim(TextFunction.LTRIM, a));
    table.add("rtrim", 1, 2, a -> trim(TextFunction.RTRIM, a));
    table.add(
        "btrim",
        1,
        2,
        a -> call(TextFunction.TRIM, STRING, a.text(0), a.withDefaults(1, SPACE).text(1)));
    table.add(
        "substring substr",
        2,
        3,
        a ->
            of(
                TextFunction.SUBSTRING,
                a.withDefaults(2, integer(Integer.MAX_VALUE)),
                STRING,
                INT,
                INT));
    table.add(
        "left", 2, 2, a -> FunctionTable.apply("substring", a.get(0), integer(1), a.integer(1)));
    table.add("right", TextFunction.RIGHT, STRING, STRING, INT);
    table.add(
        "overlay",
        3,
        4,
        a -> of(TextFunction.OVERLAY, a.withDefaults(3, integer(-1)), STRING, STRING, INT, INT));
    table.add("lpad", 2, 3, a -> pad(TextFunction.LPAD, a));
    table.add("rpad", 2, 3, a -> pad(TextFunction.RPAD, a));
    table.add("instr", 2, 2, a -> locate(a.with(a.get(1), a.get(0))));
    table.add("locate position", 2, 3, TextFunctions::locate);
    table.add("startswith", 2, 2, a -> test(TextFunction.STARTS_WITH, a));
    table.add("endswith", 2, 2, a -> test(TextFunction.ENDS_WITH, a));
    table.add("contains", 2, 2, a -> test(TextFunction.CONTAINS, a));
    table.add(
        "replace",
        2,
        3,
        a -> of(TextFunction.REPLACE, a.withDefaults(2, Expr.of("")), STRING, STRING, STRING));
    table.add("translate", TextFunction.TRANSLATE, STRING, STRING, STRING, STRING);
    table.add("repeat", TextFunction.REPEAT, STRING, STRING, INT);
    table.add("space", 1, 1, a -> call(TextFunction.REPEAT, STRING, SPACE, a.integer(0)));
    table.add("reverse", 1, 1, TextFunctions::reverse);
    table.add("split_part", TextFunction.SPLIT_PART, STRING, STRING, STRING, INT);
    table.add("substring_index", TextFunction.SUBSTRING_INDEX, STRING, STRING, STRING, INT);
    table.add("ascii", TextFunction.ASCII, INT, STRING);
    table.add("chr char", TextFunction.CHR, STRING, BIGINT);
    table.add("uuid", VolatileFunction.UUID, STRING);
  }

  /** Spark has some of these for bytes too, if all that could be text is bytes. */
  private static Expr of(Scalar function, Arguments a, Type... parameters) {
    boolean bytes =
        function != TextFunction.REPLACE
            && IntStream.range(0, a.size())
                .allMatch(i -> parameters[i].equals(INT) || a.type(i).equals(Type.BINARY));
    return bytes
        ? BinaryFunctions.asCharacters(a)
        : new Expr.Call(function, a.as(parameters), STRING);
  }

  /** Bytes are padded with zeros. */
  private static Expr pad(Scalar function, Arguments a) {
    return of(
        function,
        a.withDefaults(
            2,
            a.type(0).equals(Type.BINARY)
                ? new Expr.Literal(Bytes.of(new byte[1]), Type.BINARY)
                : SPACE),
        STRING,
        INT,
        STRING);
  }

  private static Expr concat(Arguments a) {
    if (a.size() == 0) {
      return Expr.of("");
    } else if (a.operands().stream().anyMatch(operand -> operand.type() instanceof Type.ArrayOf)) {
      return CollectionFunctions.concat(a);
    }
    Type type =
        a.operands().stream().map(Expr::type).allMatch(Type.BINARY::equals) ? Type.BINARY : STRING;
    return new Expr.Call(TextFunction.CONCAT, a.all(type), type);
  }

  private static Expr concatWith(Arguments a) {
    List<Expr> operands =
        IntStream.range(0, a.size())
            .mapToObj(
                i ->
                    i > 0 && a.type(i) instanceof Type.ArrayOf
                        ? a.as(i, new Type.ArrayOf(STRING))
                        : a.text(i))
            .toList();
    return new Expr.Call(TextFunction.CONCAT_WS, operands, STRING);
  }

  private static Expr length(Arguments a) {
    return a.type(0).equals(Type.BINARY)
        ? call(TextFunction.OCTET_LENGTH, INT, a.get(0))
        : call(TextFunction.LENGTH, INT, a.text(0));
  }

  /** With two operands, the characters to take off come first. */
  private static Expr trim(Scalar function, Arguments a) {
    return call(function, STRING, a.text(a.size() - 1), a.size() > 1 ? a.text(0) : SPACE);
  }

  private static Expr locate(Arguments a) {
    return new Expr.Call(
        TextFunction.LOCATE, a.withDefaults(2, integer(1)).as(STRING, STRING, INT), INT);
  }

  private static Expr test(Scalar function, Arguments a) {
    return a.type(0).equals(Type.BINARY) && a.type(1).equals(Type.BINARY)
        ? BinaryFunctions.asCharacters(a)
        : call(function, BOOLEAN, a.text(0), a.text(1));
  }

  private static Expr reverse(Arguments a) {
    return a.type(0) instanceof Type.ArrayOf
        ? call(NestedFunction.ARRAY_REVERSE, a.type(0), a.get(0))
        : call(TextFunction.REVERSE, STRING, a.characters(0));
  }
}
