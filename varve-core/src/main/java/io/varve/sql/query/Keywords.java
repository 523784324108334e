package io.varve.sql.query;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which words are keywords where. Spark reserves almost none, so a word that is not listed for its
 * place is a name.
 */
final class Keywords {
  /**
   * @param spelling Calcite's
   * @param endsOperand whether an operator or an alias may follow it, rather than an operand
   */
  record Phrase(String words, String spelling, boolean endsOperand) {}

  /** Within each list, a phrase comes before those that it starts with. */
  static final List<Phrase> BEFORE_OPERAND =
      phrases(
          "SELECT DISTINCT,SELECT ALL:SELECT,SELECT,DISTINCT,NOT,!:NOT,WHEN,WHERE,WITH RECURSIVE,WITH,"
              + "GROUPING SETS,+,-,~:-",
          "");

  static final List<Phrase> AFTER_OPERAND =
      phrases(
          "AND,OR,AS,FROM,WHERE,GROUP BY,HAVING,QUALIFY,ORDER BY,LIMIT,ON,USING,WHEN,THEN,ELSE,"
              + "UNION ALL,UNION DISTINCT,UNION,INTERSECT ALL,INTERSECT DISTINCT,INTERSECT,"
              + "EXCEPT ALL,EXCEPT DISTINCT,EXCEPT,MINUS ALL:EXCEPT ALL,MINUS DISTINCT:EXCEPT,"
              + "MINUS:EXCEPT,SELECT DISTINCT,SELECT ALL:SELECT,SELECT,TABLE:SELECT * FROM,OVER,"
              + "IN,NOT IN,BETWEEN,NOT BETWEEN,LIKE,NOT LIKE,ILIKE,NOT ILIKE,RLIKE,NOT RLIKE,"
              + "REGEXP:RLIKE,NOT REGEXP:NOT RLIKE,ESCAPE,IS DISTINCT FROM,IS NOT DISTINCT FROM,"
              + "<=>:IS NOT DISTINCT FROM,=,==:=,<>,!=:<>,<,<=,>,>=",
          "IS NULL,IS NOT NULL,IS TRUE,IS NOT TRUE,IS FALSE,IS NOT FALSE,IS UNKNOWN:IS NULL,"
              + "IS NOT UNKNOWN:IS NOT NULL,ASC,DESC,NULLS FIRST,NULLS LAST");

  static final List<Phrase> IN_WINDOW =
      phrases(
          "PARTITION BY,DISTRIBUTE BY:PARTITION BY,ORDER BY,SORT BY:ORDER BY,ROWS BETWEEN,RANGE BETWEEN",
          "UNBOUNDED PRECEDING,UNBOUNDED FOLLOWING,CURRENT ROW,PRECEDING,FOLLOWING");

  static final Set<String> JOIN =
      Set.of("NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI");

  static final Set<String> PREDICATES = Set.of("IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP");

  static final Set<String> QUERY = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");

  /** Those that end a select list or a list of rows. */
  static final Set<String> CLAUSES =
      Set.of(
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "WINDOW",
          "QUALIFY",
          "ORDER",
          "LIMIT",
          "OFFSET",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "MINUS");

  /** Spark's, which are refused by name. */
  static final List<String> UNSUPPORTED =
      List.of(
          "PIVOT (",
          "UNPIVOT (",
          "UNPIVOT INCLUDE",
          "UNPIVOT EXCLUDE",
          "TABLESAMPLE (",
          "SORT BY",
          "CLUSTER BY",
          "DISTRIBUTE BY",
          "TIMESTAMP AS OF",
          "FOR TIMESTAMP AS OF",
          "WITHIN GROUP",
          "COLLATE",
          "| >",
          "->",
          "=>");

  /** The words that separate operands in the SQL standard's forms of some functions. */
  static final Map<String, Set<String>> SEPARATORS =
      Map.of(
          "extract", Set.of("FROM"),
          "substring", Set.of("FROM", "FOR"),
          "substr", Set.of("FROM", "FOR"),
          "position", Set.of("IN"),
          "trim", Set.of("FROM"),
          "ltrim", Set.of("FROM"),
          "rtrim", Set.of("FROM"),
          "overlay", Set.of("PLACING", "FROM", "FOR"));

  private Keywords() {}

  private static List<Phrase> phrases(String beforeOperand, String endingOperand) {
    return Stream.concat(parse(beforeOperand, false), parse(endingOperand, true)).toList();
  }

  /** Each entry is {@code words} or {@code words:spelling}. */
  private static Stream<Phrase> parse(String list, boolean endsOperand) {
    return Stream.of(list.split(",", -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> entry.split(":", -1))
        .map(parts -> new Phrase(parts[0], parts[parts.length - 1], endsOperand));
  }
}
