package io.varve.duckdb.parquet;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.parquet.ColumnRange;
import io.varve.engine.parquet.WrittenFile;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a row of {@code COPY … RETURN_STATS}. */
final class CopyStatistics {
  private CopyStatistics() {}

  static WrittenFile read(ResultSet row, List<Column> columns) throws SQLException {
    Map<?, ?> byColumn = (Map<?, ?>) row.getObject("column_statistics");
    Map<String, ColumnRange> ranges = new LinkedHashMap<>();
    for (Column column : columns) {
      if (!Types.isNested(column.type())
          && byColumn.get(Quoting.name(column.name())) instanceof Map<?, ?> facts
          && facts.get("null_count") instanceof String nulls) {
        // NaN is above every number, and Parquet's bounds leave it out.
        boolean bounded = !"true".equals(facts.get("has_nan"));
        ranges.put(
            column.name(),
            new ColumnRange(
                bounded ? bound(facts.get("min"), column.type()) : null,
                bounded ? bound(facts.get("max"), column.type()) : null,
                Long.parseLong(nulls)));
      }
    }
    return new WrittenFile(
        Location.of(Path.of(row.getString("filename"))),
        row.getLong("file_size_bytes"),
        row.getLong("count"),
        ranges);
  }

  private static @Nullable Object bound(@Nullable Object bound, Type type) {
    if (!(bound instanceof String text)) {
      return null;
    }
    try {
      if (!(type instanceof Type.Simple simple)) {
        return new BigDecimal(text);
      }
      return switch (simple) {
        case BOOLEAN -> text.equals("1");
        case TINYINT -> Byte.valueOf(text);
        case SMALLINT -> Short.valueOf(text);
        case INT -> Integer.valueOf(text);
        case BIGINT -> Long.valueOf(text);
        case FLOAT -> Float.valueOf(text);
        case DOUBLE -> Double.valueOf(text);
        case STRING -> text;
        case BINARY, VOID -> null;
        case DATE -> LocalDate.parse(text);
        case TIMESTAMP -> OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        case TIMESTAMP_NTZ -> LocalDateTime.parse(text.replace(' ', 'T'));
      };
    } catch (NumberFormatException | DateTimeParseException e) {
      // Infinities, and years before 1 or after 9999: leaving a bound out is always right.
      return null;
    }
  }
}
