package io.varve.duckdb.syntax;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts operands into SQL so that each is written once and evaluated once. */
public final class Sql {
  private static final Pattern HOLE = Pattern.compile("\\$(\\d)");

  /** Columns and constants, which cost nothing to repeat. */
  private static final Pattern ATOM =
      Pattern.compile(
          "\\w+\\.c\\d+|TRUE|FALSE|-?\\d+|\\w+ '-?\\d+'|'(?:[^']|'')*+'|CAST\\((?:NULL|'(?:[^']|'')*+') AS \\w+(?:\\(\\d+,\\d+\\))?\\)");

  private Sql() {}

  /** Fills {@code $0, $1, …}. The template must hold no text of a user's. */
  public static String fill(String template, List<String> operands) {
    List<String> holes = HOLE.matcher(template).results().map(MatchResult::group).toList();
    boolean once = Set.copyOf(holes).size() == holes.size() && !template.contains("lambda");
    return once ? put(template, operands) : let(operands, names -> put(template, names));
  }

  public static String fill(String template, String... operands) {
    return fill(template, List.of(operands));
  }

  private static String put(String template, List<String> operands) {
    return HOLE.matcher(template)
        .replaceAll(
            hole -> Matcher.quoteReplacement(operands.get(Integer.parseInt(hole.group(1)))));
  }

  /**
   * Names the operands for a body that uses nothing else from around it. The variables of an outer
   * lambda are named afresh too, so no inner one can hide them.
   */
  public static String let(List<String> operands, Function<List<String>, String> body) {
    List<String> names = new ArrayList<>();
    List<String> variables = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (String operand : operands) {
      if (ATOM.matcher(operand).matches()) {
        names.add(operand);
      } else {
        names.add("v" + values.size());
        variables.add("v" + values.size());
        values.add(operand);
      }
    }
    return values.isEmpty()
        ? body.apply(names)
        : "invoke(lambda "
            + String.join(", ", variables)
            + ": "
            + body.apply(names)
            + ", "
            + String.join(", ", values)
            + ")";
  }

  public static String let(String operand, UnaryOperator<String> body) {
    return let(List.of(operand), names -> body.apply(names.get(0)));
  }

  public static String function(String name, List<String> operands) {
    return name + "(" + String.join(", ", operands) + ")";
  }

  public static String infix(String operator, List<String> operands) {
    return "(" + String.join(" " + operator + " ", operands) + ")";
  }

  public static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + DuckDbTypes.toSql(type) + ")";
  }

  /** The value of an operand that the function table made a literal. */
  public static Object constant(Expr.Call call, int operand) {
    return requireNonNull(((Expr.Literal) call.operands().get(operand)).value());
  }
}
