package io.varve.function;

import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.function.value.Texts;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.PatternFunction;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** LIKE, and regular expressions. */
final class PatternFunctions {
  private static final Type TEXTS = new Type.ArrayOf(STRING);

  private PatternFunctions() {}

  static void addTo(FunctionTable table) {
    table.add("like", 2, 3, a -> like(a, a.text(0), a.text(1)));
    table.add("ilike", 2, 3, a -> like(a, lower(a.text(0)), lower(a.text(1))));
    table.add(
        "rlike regexp regexp_like", 2, 2, a -> of(PatternFunction.RLIKE, Type.BOOLEAN, a, STRING));
    table.add(
        "regexp_extract",
        2,
        3,
        a -> of(PatternFunction.REGEXP_EXTRACT, STRING, a.withDefaults(2, integer(1)), INT));
    table.add(
        "regexp_extract_all",
        2,
        3,
        a -> of(PatternFunction.REGEXP_EXTRACT_ALL, TEXTS, a.withDefaults(2, integer(1)), INT));
    table.add(
        "regexp_count",
        2,
        2,
        a ->
            call(
                NestedFunction.SIZE,
                INT,
                of(PatternFunction.REGEXP_EXTRACT_ALL, TEXTS, a.withDefaults(2, integer(0)), INT)));
    table.add(
        "regexp_substr",
        2,
        2,
        a ->
            Functions.call(
                "nullif",
                List.of(
                    of(PatternFunction.REGEXP_EXTRACT, STRING, a.withDefaults(2, integer(0)), INT),
                    Expr.of(""))));
    Scalar from =
        table.implement(
            "regexp_replace",
            c -> Texts.replaceFrom(c.text(0), c.text(1), c.text(2), c.integer(3)));
    table.add(
        "regexp_replace",
        3,
        4,
        a ->
            a.size() == 3
                ? of(PatternFunction.REGEXP_REPLACE, STRING, a, STRING)
                : replaceFrom(from, a));
    table.add(
        "split", 2, 3, a -> of(PatternFunction.SPLIT, TEXTS, a.withDefaults(2, integer(-1)), INT));
  }

  private static Expr replaceFrom(Scalar function, Arguments a) {
    int position = (Integer) a.constant(3, INT);
    if (position < 1) {
      throw a.unsupported("from the position " + position, "count from 1");
    }
    return call(function, STRING, a.text(0), a.text(1), a.text(2), integer(position));
  }

  private static Expr lower(Expr text) {
    return text instanceof Expr.Literal literal && literal.value() instanceof String value
        ? Expr.of(value.toLowerCase(Locale.ROOT))
        : call(TextFunction.LOWER, STRING, text);
  }

  private static Expr like(Arguments a, Expr text, Expr pattern) {
    String escape = a.size() > 2 ? a.constantText(2) : "\\";
    if (!escape.matches("[\\p{ASCII}&&[^%_]]")) {
      throw a.unsupported(
          "with the escape '" + escape + "'", "use one ASCII character other than % and _");
    }
    return call(PatternFunction.LIKE, Type.BOOLEAN, text, pattern, Expr.of(escape));
  }

  private static Expr of(Scalar function, Type result, Arguments a, Type third) {
    if (a.text(1) instanceof Expr.Literal literal && literal.value() instanceof String pattern) {
      try {
        Pattern unused = Pattern.compile(pattern);
      } catch (PatternSyntaxException e) {
        throw VarveException.usage(
            "the pattern '"
                + pattern
                + "' of "
                + a.function()
                + " is no regular expression: "
                + e.getDescription(),
            "correct it; in a literal, write each backslash twice");
      }
    }
    return new Expr.Call(function, a.as(STRING, STRING, third), result);
  }
}
