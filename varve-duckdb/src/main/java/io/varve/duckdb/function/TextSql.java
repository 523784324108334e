package io.varve.duckdb.function;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.TextFunction;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL for each {@link TextFunction}. */
public final class TextSql {
  private static final String NULL_IF_ANY =
      "CASE WHEN $0 IS NULL OR $1 IS NULL OR $2 IS NULL THEN NULL";

  private TextSql() {}

  public static String toSql(TextFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case CONCAT -> Sql.infix("||", operands);
      case CONCAT_WS -> concatWith(call, operands);
      case LENGTH -> Sql.fill("CAST(length($0) AS INT)", operands);
      case OCTET_LENGTH -> Sql.fill("CAST(octet_length($0) AS INT)", operands);
      case UPPER -> ascii("upper($0)", Callback.UPPER, operands);
      case LOWER -> ascii("lower($0)", Callback.LOWER, operands);
      case INITCAP -> Callback.INITCAP.sql(operands.get(0));
      case REVERSE -> Callback.REVERSE.sql(operands.get(0));
      case TRIM -> Sql.function("trim", operands);
      case LTRIM -> Sql.function("ltrim", operands);
      case RTRIM -> Sql.function("rtrim", operands);
      case SUBSTRING ->
          isPositive(call, 1) && isPositive(call, 2)
              ? Sql.function("substring", operands)
              : substring(operands.get(0), operands.get(1), operands.get(2));
      case RIGHT -> Sql.fill("right($0, CASE WHEN $1 < 0 THEN 0 ELSE $1 END)", operands);
      case OVERLAY ->
          Sql.fill(
              "("
                  + substring("$0", "1", "$2 - 1")
                  + " || $1 || "
                  + substring(
                      "$0", "$2 + CASE WHEN $3 < 0 THEN length($1) ELSE $3 END", "2147483647")
                  + ")",
              operands);
      case LPAD -> pad("lpad", operands);
      case RPAD -> pad("rpad", operands);
      case LOCATE ->
          Sql.fill(
              "CAST(CASE WHEN $2 IS NULL THEN 0 WHEN $0 IS NULL OR $1 IS NULL THEN NULL WHEN $2 < 1 THEN 0 WHEN $0 = '' THEN 1"
                  + " ELSE coalesce(nullif(instr(substring($1, $2), $0), 0) + $2 - 1, 0) END AS INT)",
              operands);
      case STARTS_WITH -> Sql.function("starts_with", operands);
      case ENDS_WITH -> Sql.function("ends_with", operands);
      case CONTAINS -> Sql.function("contains", operands);
      case REPLACE -> Sql.function("replace", operands);
      case TRANSLATE -> Sql.function("translate", operands);
      case REPEAT -> Sql.function("repeat", operands);
      case SPLIT_PART ->
          Sql.fill(
              NULL_IF_ANY
                  + " WHEN $2 = 0 THEN error('split_part counts from 1, not 0') WHEN $1 <> '' THEN split_part($0, $1, $2) WHEN $2 IN (1, -1) THEN $0 ELSE '' END",
              operands);
      case SUBSTRING_INDEX ->
          Callback.SUBSTRING_INDEX.sql(operands.get(0), operands.get(1), operands.get(2));
      case ASCII -> Sql.function("ascii", operands);
      case CHR ->
          Sql.fill("CASE WHEN $0 < 0 THEN '' ELSE chr(CAST($0 & 255 AS INT)) END", operands);
      case HEX -> Sql.function("hex", operands);
      case UNHEX ->
          Sql.fill("CASE WHEN regexp_full_match($0, '[0-9A-Fa-f]*') THEN unhex($0) END", operands);
      // Spark breaks lines as MIME does.
      case BASE64 ->
          Sql.fill(
              "rtrim(regexp_replace(base64($0), '.{76}', '\\0' || chr(13) || chr(10), 'g'), chr(13) || chr(10))",
              operands);
      case UNBASE64 -> "unhex(" + Callback.UNBASE64.sql(operands.get(0)) + ")";
      case MD5 -> Sql.function("md5", operands);
      case SHA1 -> Sql.function("sha1", operands);
      case SHA2 ->
          Sql.constant(call, 1).equals(256)
              ? "sha256(" + operands.get(0) + ")"
              : Callback.DIGEST.sql("hex(" + operands.get(0) + ")", operands.get(1));
      case CRC32 -> Sql.cast(Callback.CRC32.sql(Sql.function("hex", operands)), Type.BIGINT);
    };
  }

  private static String concatWith(Expr.Call call, List<String> operands) {
    if (call.operands().stream().map(Expr::type).noneMatch(Types::isNested)) {
      return Sql.function("concat_ws", operands);
    }
    String texts =
        IntStream.range(1, operands.size())
            .mapToObj(
                i ->
                    Types.isNested(call.operands().get(i).type())
                        ? operands.get(i)
                        : "[" + operands.get(i) + "]")
            .collect(joining(", ", "flatten([", "])"));
    return NestedSql.joined(texts, operands.get(0));
  }

  /** DuckDB maps letters one to one, so that ß would not become SS. */
  private static String ascii(String inDuckDb, Callback java, List<String> operands) {
    return Sql.fill(
        "CASE WHEN strlen($0) = length($0) THEN " + inDuckDb + " ELSE " + java.sql("$0") + " END",
        operands);
  }

  private static boolean isPositive(Expr.Call call, int operand) {
    return call.operands().get(operand) instanceof Expr.Literal literal
        && literal.value() instanceof Integer value
        && value > 0;
  }

  /** A start before the text uses up some of the length. */
  private static String substring(String text, String position, String length) {
    String start = "CASE WHEN $1 < 0 THEN length($0) + $1 WHEN $1 = 0 THEN 0 ELSE $1 - 1 END";
    return Sql.fill(
        NULL_IF_ANY
            + " ELSE substring($0, greatest(%1$s, 0) + 1, greatest(least(%1$s, 0) + $2, 0)) END"
                .formatted(start),
        text,
        position,
        length);
  }

  private static String pad(String function, List<String> operands) {
    return Sql.fill(
        NULL_IF_ANY
            + " WHEN $1 <= 0 THEN '' WHEN $2 = '' THEN left($0, $1) ELSE "
            + function
            + "($0, $1, $2) END",
        operands);
  }
}
