package io.varve.spark.syntax;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Small pieces of Spark SQL. */
public final class Sql {
  private static final Pattern OPERAND = Pattern.compile("\\$(\\d)");

  private Sql() {}

  public static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Backslashes escape, and a doubled quote would be two literals. */
  public static String text(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c == '\'' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append("'").toString();
  }

  public static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + SparkTypes.toSql(type) + ")";
  }

  public static String function(String name, List<String> operands) {
    return name + "(" + String.join(", ", operands) + ")";
  }

  public static String infix(String operator, List<String> operands) {
    return "(" + String.join(" " + operator + " ", operands) + ")";
  }

  /** Puts the operands in place of {@code $0}, {@code $1} and so on. */
  public static String fill(String template, List<String> operands) {
    return OPERAND
        .matcher(template)
        .replaceAll(at -> Matcher.quoteReplacement(operands.get(Integer.parseInt(at.group(1)))));
  }

  public static String field(String struct, Column field) {
    return "(" + struct + ")." + name(field.name());
  }

  public static String struct(List<Column> fields, List<String> values) {
    return function(
        "named_struct",
        IntStream.range(0, fields.size())
            .mapToObj(i -> text(fields.get(i).name()) + ", " + values.get(i))
            .toList());
  }

  /** The value of an operand that is a literal. */
  public static Object constant(Expr.Call call, int operand) {
    return requireNonNull(((Expr.Literal) call.operands().get(operand)).value());
  }
}
