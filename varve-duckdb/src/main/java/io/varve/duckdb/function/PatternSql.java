package io.varve.duckdb.function;

import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.callback.JavaPatterns;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.PatternFunction;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Writes the SQL for each {@link PatternFunction}. DuckDB's RE2 gets the patterns and the text that
 * it reads as Java does, and Java gets the rest.
 */
public final class PatternSql {
  private static final String ESCAPE = "\\\\[dDwWsSt\\p{Punct}]";
  private static final String ATOM =
      "(?:[^\\\\\\[\\]{}()*+?|^$]|" + ESCAPE + "|\\[\\^?+(?:[^\\\\\\[\\]&]|" + ESCAPE + ")++\\])";

  /** No looking around, back references, flags, nested classes or repeated groups. */
  private static final Pattern COMMON =
      Pattern.compile(
          "(?:"
              + ATOM
              + "(?:(?:[*+?]|\\{\\d\\d?(?:,\\d{0,2})?\\})\\??)?+|\\((?:\\?:)?+|\\)\\??+|[|^$])*+");

  /** What {@code .}, {@code $} and {@code \s} disagree about. */
  private static final String LINE_ENDS = "'[\\n\\r\\x0B\\x{85}\\x{2028}\\x{2029}]'";

  private PatternSql() {}

  public static String toSql(PatternFunction function, Expr.Call call, List<String> operands) {
    Optional<Pattern> common =
        text(call, 1).filter(COMMON.asMatchPredicate()).map(Pattern::compile);
    // After an empty match, and at ^ after any, the two go on differently.
    Optional<Pattern> repeatable =
        common.filter(p -> !p.matcher("").find() && !p.pattern().replace("[^", "").contains("^"));
    String template =
        switch (function) {
          case LIKE -> like(call);
          case RLIKE ->
              either(
                  common.isPresent(),
                  "regexp_matches($0, $1)",
                  "CAST(" + Callback.FIND.sql("$0", "$1") + " AS BOOLEAN)");
          case REGEXP_EXTRACT ->
              either(
                  hasGroup(common, call),
                  "regexp_extract($0, $1, $2)",
                  Callback.EXTRACT.sql("$0", "$1", "$2"));
          case REGEXP_EXTRACT_ALL ->
              either(
                  hasGroup(repeatable, call),
                  "list_transform(regexp_extract_all($0, $1, $2), lambda e: coalesce(e, ''))",
                  unpacked(Callback.EXTRACT_ALL));
          case REGEXP_REPLACE ->
              either(
                  repeatable.isPresent()
                      && text(call, 2)
                          .filter(text -> !text.contains("$") && !text.contains("\\"))
                          .isPresent(),
                  "regexp_replace($0, $1, $2, 'g')",
                  Callback.REPLACE.sql("$0", "$1", "$2"));
          case SPLIT ->
              either(
                  repeatable.isPresent() && number(call).filter(limit -> limit <= 0).isPresent(),
                  "regexp_split_to_array($0, $1)",
                  unpacked(Callback.SPLIT));
        };
    return Sql.fill(template, operands);
  }

  private static String like(Expr.Call call) {
    String escape = (String) Sql.constant(call, 2);
    if (text(call, 1).filter(pattern -> !pattern.contains(escape)).isPresent()) {
      return "($0 LIKE $1)";
    }
    String valid =
        "'(?s)(?:[^E]|E[_%E])*'".replace("E", "\\x{" + Integer.toHexString(escape.charAt(0)) + "}");
    return "CASE WHEN $0 IS NOT NULL AND NOT regexp_full_match($1, "
        + valid
        + ")"
        + " THEN error('in the LIKE pattern ' || $1 || ', ' || $2 || ' may only come before %, _ or itself') ELSE $0 LIKE $1 ESCAPE $2 END";
  }

  private static String either(boolean common, String inDuckDb, String inJava) {
    return common
        ? "CASE WHEN regexp_matches($0, "
            + LINE_ENDS
            + ") THEN "
            + inJava
            + " ELSE "
            + inDuckDb
            + " END"
        : inJava;
  }

  /** Undoes {@link JavaPatterns#packed}. */
  private static String unpacked(Callback java) {
    return "list_transform(string_split("
        + java.sql("$0", "$1", "$2")
        + ", ',')[2:], lambda e: decode(unhex(e)))";
  }

  private static boolean hasGroup(Optional<Pattern> pattern, Expr.Call call) {
    int groups = pattern.map(p -> Math.min(9, p.matcher("").groupCount())).orElse(-1);
    return number(call).filter(group -> group >= 0 && group <= groups).isPresent();
  }

  private static Optional<String> text(Expr.Call call, int operand) {
    return call.operands().get(operand) instanceof Expr.Literal literal
        ? Optional.ofNullable((String) literal.value())
        : Optional.empty();
  }

  private static Optional<Integer> number(Expr.Call call) {
    return call.operands().get(2) instanceof Expr.Literal literal
        ? Optional.ofNullable((Integer) literal.value())
        : Optional.empty();
  }
}
