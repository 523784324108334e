package io.varve.duckdb;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.RowSink;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Hands Java values of the simple and decimal types to DuckDB's appender. */
final class AppenderSink implements RowSink {
  private final DuckDBAppender appender;
  private final List<Cell> cells;

  AppenderSink(DuckDBAppender appender, List<Column> columns) {
    this.appender = appender;
    this.cells = columns.stream().map(column -> cell(column.type())).toList();
  }

  @Override
  public void add(@Nullable Object[] values) {
    try {
      appender.beginRow();
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        if (value == null) {
          appender.appendNull();
        } else {
          cells.get(i).append(value);
        }
      }
      appender.endRow();
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  private Cell cell(Type type) {
    if (type instanceof Type.Decimal) {
      return value -> appender.append((BigDecimal) value);
    }
    if (!(type instanceof Type.Simple simple)) {
      return value -> {
        throw VarveException.bug("cannot load a value of type " + type, null);
      };
    }
    return switch (simple) {
      case BOOLEAN -> value -> appender.append((boolean) value);
      case TINYINT -> value -> appender.append((byte) value);
      case SMALLINT -> value -> appender.append((short) value);
      case INT -> value -> appender.append((int) value);
      case BIGINT -> value -> appender.append((long) value);
      case FLOAT -> value -> appender.append((float) value);
      case DOUBLE -> value -> appender.append((double) value);
      case STRING -> value -> appender.append((String) value);
      case BINARY -> value -> appender.append(((Bytes) value).toArray());
      case VOID -> value -> appender.appendNull();
      case DATE -> value -> appender.append((LocalDate) value);
      case TIMESTAMP -> value -> appender.appendEpochMicros(Literals.micros((Instant) value));
      case TIMESTAMP_NTZ ->
          value ->
              appender.appendEpochMicros(
                  Literals.micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
    };
  }

  private interface Cell {
    void append(Object value) throws SQLException;
  }
}
