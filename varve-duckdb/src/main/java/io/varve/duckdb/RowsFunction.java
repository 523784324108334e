package io.varve.duckdb;

import static java.util.Objects.requireNonNull;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Type;
import io.varve.engine.Renderer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function that gives DuckDB the rows of a {@link RowFeed}, of simple and decimal types.
 * The driver's appender runs a statement for every 2,048 rows, and takes three times as long.
 *
 * <p>Text that is set in a vector counts against the memory limit. If DuckDB cannot make room for
 * it, the driver lets the native exception end the process.
 */
final class RowsFunction implements DuckDBTableFunction<RowFeed, RowFeed, RowFeed> {
  private final Map<Long, RowFeed> feeds = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();

  void register(Connection database) throws SQLException {
    try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
      function
          .withName("varve_rows")
          .withParameter(DuckDBColumnType.BIGINT)
          .withFunction(this)
          .register(database);
    }
  }

  /** Does some work with a query of the feed's rows, which may run once. */
  <T> T reading(RowFeed feed, Function<String, T> work) {
    long id = ids.incrementAndGet();
    List<String> outputs = new ArrayList<>();
    for (Column column : feed.columns()) {
      outputs.add(
          Sql.cast(restored(Renderer.column(outputs.size()), column.type()), column.type()));
    }
    feeds.put(id, feed);
    try {
      return work.apply("SELECT " + Renderer.outputs(outputs) + " FROM varve_rows(" + id + ")");
    } finally {
      feeds.remove(id);
    }
  }

  /** The driver's vectors take no bytes, and not every timestamp. */
  private static String restored(String value, Type type) {
    if (type.equals(Type.BINARY)) {
      return "unhex(" + value + ")";
    }
    return type.equals(Type.TIMESTAMP) || type.equals(Type.TIMESTAMP_NTZ)
        ? "make_timestamp(" + value + ")"
        : value;
  }

  @Override
  public RowFeed bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    RowFeed feed = requireNonNull(feeds.get(info.getParameter(0).getLong()));
    for (int i = 0; i < feed.columns().size(); i++) {
      try (DuckDBLogicalType type = carrier(feed.columns().get(i).type())) {
        info.addResultColumn(Renderer.column(i), type);
      }
    }
    return feed;
  }

  private static DuckDBLogicalType carrier(Type type) throws SQLException {
    if (type instanceof Type.Decimal decimal) {
      return DuckDBLogicalType.decimal(decimal.precision(), decimal.scale());
    } else if (!(type instanceof Type.Simple)) {
      return DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    }
    return DuckDBLogicalType.of(
        switch ((Type.Simple) type) {
          case BOOLEAN -> DuckDBColumnType.BOOLEAN;
          case TINYINT -> DuckDBColumnType.TINYINT;
          case SMALLINT -> DuckDBColumnType.SMALLINT;
          case INT, VOID -> DuckDBColumnType.INTEGER;
          case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> DuckDBColumnType.BIGINT;
          case FLOAT -> DuckDBColumnType.FLOAT;
          case DOUBLE -> DuckDBColumnType.DOUBLE;
          case STRING, BINARY -> DuckDBColumnType.VARCHAR;
          case DATE -> DuckDBColumnType.DATE;
        });
  }

  @Override
  public RowFeed init(DuckDBTableFunctionInitInfo info) {
    info.setMaxThreads(1);
    return info.getBindData();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws InterruptedException {
    RowFeed feed = info.getBindData();
    List<@Nullable Object[]> rows = feed.take();
    for (int column = 0; column < feed.columns().size() && !rows.isEmpty(); column++) {
      DuckDBWritableVector vector = chunk.vector(column);
      if (feed.columns().get(column).type().equals(Type.STRING)) {
        @Nullable String[] texts = new String[rows.size()];
        for (int row = 0; row < texts.length; row++) {
          texts[row] = (String) rows.get(row)[column];
        }
        vector.setStrings(0, texts);
      } else {
        for (int row = 0; row < rows.size(); row++) {
          set(vector, row, rows.get(row)[column]);
        }
      }
    }
    return rows.size();
  }

  private static void set(DuckDBWritableVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (value instanceof Long number) {
      vector.setLong(row, number);
    } else if (value instanceof BigDecimal number) {
      vector.setBigDecimal(row, number);
    } else if (value instanceof LocalDate date) {
      vector.setDate(row, date);
    } else if (value instanceof Integer number) {
      vector.setInt(row, number);
    } else if (value instanceof Double number) {
      vector.setDouble(row, number);
    } else if (value instanceof Boolean truth) {
      vector.setBoolean(row, truth);
    } else if (value instanceof Instant time) {
      vector.setLong(row, Literals.micros(time));
    } else if (value instanceof LocalDateTime time) {
      vector.setLong(row, Literals.micros(time.toInstant(ZoneOffset.UTC)));
    } else if (value instanceof Float number) {
      vector.setFloat(row, number);
    } else if (value instanceof Short number) {
      vector.setShort(row, number);
    } else if (value instanceof Byte number) {
      vector.setByte(row, number);
    } else {
      vector.setString(row, HexFormat.of().formatHex(((Bytes) value).toArray()));
    }
  }
}
