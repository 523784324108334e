package io.varve.duckdb.function;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Values as Spark casts them to STRING. */
final class TextCastSql {
  private static final String TEXT = "CAST($0 AS VARCHAR)";

  private TextCastSql() {}

  static String toSql(String value, Type type) {
    List<Type> parts = Types.parts(type);
    if (type instanceof Type.Decimal decimal) {
      // DuckDB leaves out the 0 before the point when all digits are behind it.
      return Sql.fill(
          decimal.scale() < decimal.precision()
              ? TEXT
              : "replace(replace(" + TEXT + ", '0.', '.'), '.', '0.')",
          value);
    } else if (type instanceof Type.ArrayOf) {
      return listed("[", value, part("e", parts.get(0)), "]");
    } else if (type instanceof Type.MapOf) {
      String entry =
          part("e['key']", parts.get(0)) + " || ' -> ' || " + part("e['value']", parts.get(1));
      return listed("{", "map_entries(" + value + ")", entry, "}");
    } else if (type instanceof Type.Struct) {
      return Sql.let(
          value,
          struct ->
              IntStream.range(0, parts.size())
                  .mapToObj(i -> part(NestedSql.field(struct, type, i), parts.get(i)))
                  .collect(
                      joining(
                          " || ', ' || ",
                          "CASE WHEN " + struct + " IS NOT NULL THEN '{' || ",
                          " || '}' END")));
    }
    return switch ((Type.Simple) type) {
      case STRING -> value;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, VOID -> Sql.fill(TEXT, value);
      case BINARY -> "decode(" + value + ")";
      case DOUBLE -> floating(value, Callback.DOUBLE_TEXT);
      case FLOAT -> floating(value, Callback.FLOAT_TEXT);
      case DATE -> time(value, Callback.DATE_TEXT.sql("$0 - DATE '1970-01-01'"));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          time(CastSql.of(value, type, Type.TIMESTAMP_NTZ), Callback.TIME_TEXT.sql("epoch_us($0)"));
    };
  }

  /** Java writes an exponent outside this range. */
  private static String floating(String value, Callback java) {
    return Sql.fill(
        "CASE WHEN $0 = 0 OR abs($0) >= 1e-3 AND abs($0) < 1e7 THEN "
            + TEXT
            + " ELSE "
            + java.sql("CAST($0 AS DOUBLE)")
            + " END",
        value);
  }

  private static String time(String value, String java) {
    return Sql.fill(
        "CASE WHEN year($0) BETWEEN 1 AND 9999 THEN " + TEXT + " ELSE " + java + " END", value);
  }

  private static String part(String value, Type type) {
    return "coalesce(" + toSql(value, type) + ", 'null')";
  }

  private static String listed(String open, String list, String element, String close) {
    String texts = "list_transform(" + list + ", lambda e: " + element + ")";
    return "('" + open + "' || " + NestedSql.joined(texts, "', '") + " || '" + close + "')";
  }
}
