package io.varve.duckdb.callback;

import static java.util.stream.Collectors.joining;

import io.varve.duckdb.syntax.Literals;
import io.varve.function.value.TextValues;
import io.varve.function.value.TimePattern;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB calls Java for: the values that Spark leaves to the JDK, and that DuckDB cannot
 * reproduce. The SQL around a call keeps common values away from it where it can. Operands and
 * results cross as text, and NULL gives NULL.
 */
public enum Callback {
  READ,
  DOUBLE_TEXT,
  FLOAT_TEXT,
  PLAIN_NUMBER,
  DATE_TEXT,
  TIME_TEXT,
  DECIMAL,
  ROUND,
  UPPER,
  LOWER,
  INITCAP,
  REVERSE,
  SUBSTRING_INDEX,
  UNBASE64,
  DIGEST,
  CRC32,
  FIND,
  EXTRACT,
  EXTRACT_ALL,
  REPLACE,
  SPLIT,
  FORMAT_TIME,
  PARSE_TIME,
  FROM_UTC,
  TO_UTC,
  REBASE_DAY,
  REBASE_MICROS,
  SIGNED_INT96;

  private static final List<Callback> ALL = List.of(values());

  /** The SQL of a call, which is VARCHAR. */
  public String sql(String... operands) {
    return Stream.of(operands)
        .map(operand -> "CAST(" + operand + " AS VARCHAR)")
        .collect(joining(", ", "varve(" + ALL.indexOf(this) + " /* " + this + " */, ", ")"));
  }

  private @Nullable Object apply(String[] a) {
    return switch (this) {
      case READ -> JavaValues.read(a[0], a[1]);
      case DOUBLE_TEXT -> JavaValues.floating(a[0]);
      case FLOAT_TEXT -> (float) JavaValues.floating(a[0]);
      case PLAIN_NUMBER -> BigDecimal.valueOf(JavaValues.floating(a[0])).toPlainString();
      case DATE_TEXT -> LocalDate.ofEpochDay(Long.parseLong(a[0]));
      case TIME_TEXT -> JavaValues.timeText(Long.parseLong(a[0]));
      case DECIMAL ->
          JavaValues.decimal(
              a[0], new BigDecimal(a[1]), new BigDecimal(a[2]), Integer.parseInt(a[3]));
      case UPPER -> a[0].toUpperCase(Locale.ROOT);
      case LOWER -> a[0].toLowerCase(Locale.ROOT);
      case INITCAP -> JavaText.initcap(a[0]);
      case REVERSE -> new StringBuilder(a[0]).reverse().toString();
      case SUBSTRING_INDEX -> JavaText.substringIndex(a[0], a[1], Integer.parseInt(a[2]));
      case UNBASE64 -> JavaText.unbase64(a[0]);
      case DIGEST -> JavaText.digest(a[0], a[1]);
      case CRC32 -> JavaText.crc32(a[0]);
      case FIND -> JavaPatterns.matcher(a[0], a[1]).find();
      case EXTRACT ->
          JavaPatterns.groups(a[0], a[1], Integer.parseInt(a[2])).findFirst().orElse("");
      case EXTRACT_ALL ->
          JavaPatterns.packed(JavaPatterns.groups(a[0], a[1], Integer.parseInt(a[2])));
      case REPLACE -> JavaPatterns.matcher(a[0], a[1]).replaceAll(a[2]);
      case SPLIT -> JavaPatterns.packed(JavaPatterns.split(a[0], a[1], Integer.parseInt(a[2])));
      case FORMAT_TIME -> TimePattern.of(a[1]).format(JavaValues.time(Long.parseLong(a[0])));
      case PARSE_TIME -> TimePattern.of(a[1]).parse(a[0]).map(Literals::micros).orElse(null);
      case FROM_UTC ->
          JavaValues.moved(Long.parseLong(a[0]), ZoneOffset.UTC, TextValues.zone(a[1]));
      case TO_UTC -> JavaValues.moved(Long.parseLong(a[0]), TextValues.zone(a[1]), ZoneOffset.UTC);
      case REBASE_DAY -> SparkTimes.rebasedDay(Long.parseLong(a[0]));
      case REBASE_MICROS ->
          SparkTimes.rebasedMicros(Long.parseLong(a[0]), ZoneId.of(a[1], ZoneId.SHORT_IDS));
      case SIGNED_INT96 -> SparkTimes.signedInt96(Long.parseLong(a[0]));
      case ROUND ->
          JavaValues.round(
              JavaValues.floating(a[0]), Integer.parseInt(a[1]), RoundingMode.valueOf(a[2]));
    };
  }

  public static void register(Connection database) throws SQLException {
    try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
        DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function
          .withName("varve")
          .withParameter(DuckDBColumnType.INTEGER)
          .withVarArgs(text)
          .withReturnType(text)
          .withVectorizedFunction(Callback::applyToAll)
          .register(database);
    }
    MathCallback.register(database);
    LibraryCallback.register(database);
  }

  private static void applyToAll(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    String[] operands = new String[(int) input.columnCount() - 1];
    String[] results = new String[(int) input.rowCount()];
    for (int row = 0; row < results.length; row++) {
      if (read(input, row, operands)
          && ALL.get(input.vector(0).getInt(row)).apply(operands) instanceof Comparable<?> result) {
        results[row] = result.toString();
      }
    }
    output.setStrings(0, results);
  }

  private static boolean read(DuckDBDataChunkReader input, int row, String[] operands) {
    for (int i = 0; i < operands.length; i++) {
      DuckDBReadableVector vector = input.vector(i + 1L);
      if (vector.isNull(row)) {
        return false;
      }
      operands[i] = vector.getString(row);
    }
    return true;
  }
}
