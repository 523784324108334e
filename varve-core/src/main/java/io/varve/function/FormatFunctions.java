package io.varve.function;

import static io.varve.Type.BINARY;
import static io.varve.Type.BOOLEAN;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.orNull;

import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.function.value.NumberPattern;
import io.varve.function.value.Numbers;
import io.varve.plan.Expr;
import io.varve.plan.Positions;
import io.varve.plan.Scalar;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Writes and reads values by a pattern. */
final class FormatFunctions {
  private FormatFunctions() {}

  static void addTo(FunctionTable table) {
    // Spark gives the formatter a decimal as an object that only %s takes.
    Scalar printf =
        table.implementWithNulls(
            "format_string",
            c ->
                c.values().get(0) instanceof String form
                    ? String.format(
                        Locale.US,
                        form,
                        c.values().stream()
                            .skip(1)
                            .map(value -> value instanceof BigDecimal ? value.toString() : value)
                            .toArray())
                    : null);
    table.add(
        "format_string printf",
        1,
        MANY,
        a -> {
          a.require(
              a.from(1).operands().stream()
                  .map(Expr::type)
                  .allMatch(
                      type ->
                          Types.isNumeric(type)
                              || List.of(STRING, BOOLEAN, Type.VOID).contains(type)));
          return new Expr.Call(
              printf, Positions.concat(List.of(a.text(0)), a.from(1).operands()), STRING);
        });
    Scalar grouped = table.implement("format_number", c -> Numbers.format(c.get(0), c.get(1)));
    table.add(
        "format_number",
        2,
        2,
        a ->
            call(grouped, STRING, a.number(0), a.type(1).equals(STRING) ? a.get(1) : a.integer(1)));
    Scalar written =
        table.implement(
            "to_char", c -> NumberPattern.of(c.text(1)).orElseThrow().format(c.decimal(0)));
    table.add("to_char to_varchar", 2, 2, a -> toChar(written, a));
    Scalar read = table.implement("to_number", FormatFunctions::toNumber);
    table.add(
        "to_number",
        2,
        2,
        a -> call(read, pattern(a).type(), a.text(0), Expr.of(a.constantText(1))));
    Scalar tried = table.implement("try_to_number", orNull(FormatFunctions::toNumber));
    table.add(
        "try_to_number",
        2,
        2,
        a -> call(tried, pattern(a).type(), a.text(0), Expr.of(a.constantText(1))));
    table.add("typeof", 1, 1, a -> Expr.of(Types.shortName(a.type(0))));
  }

  private static Expr toChar(Scalar ofNumber, Arguments a) {
    if (Types.isTime(a.type(0))) {
      return apply("date_format", a.get(0), a.get(1));
    } else if (a.type(0).equals(BINARY)) {
      String format = a.constantText(1).toLowerCase(Locale.ROOT);
      return format.equals("hex") || format.equals("base64")
          ? apply(format, a.get(0))
          : apply("decode", a.get(0), a.get(1));
    }
    NumberPattern unused = pattern(a);
    return call(ofNumber, STRING, a.decimal(0), Expr.of(a.constantText(1)));
  }

  private static NumberPattern pattern(Arguments a) {
    return NumberPattern.of(a.constantText(1))
        .orElseThrow(
            () ->
                a.unsupported(
                    "with the pattern '" + a.constantText(1) + "'",
                    "write one such as 'S$99,999.00'"));
  }

  private static BigDecimal toNumber(Invocation call) {
    return NumberPattern.of(call.text(1))
        .map(pattern -> pattern.parse(call.text(0)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'"
                        + call.text(0)
                        + "' does not have the form '"
                        + call.text(1)
                        + "'; try_to_number would give NULL"));
  }
}
