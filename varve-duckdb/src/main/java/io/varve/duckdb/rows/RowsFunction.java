package io.varve.duckdb.rows;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.callback.Wire;
import io.varve.duckdb.syntax.Sql;
import io.varve.engine.render.Renderer;
import io.varve.plan.Types;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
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
 * The table function that gives DuckDB the rows of a {@link RowFeed}. The driver's appender runs a
 * statement for every 2,048 rows, and takes three times as long.
 */
public final class RowsFunction
    implements DuckDBTableFunction<RowsFunction.Load, RowsFunction.Load, RowsFunction.Load> {
  /** A feed, and the text of the chunk that was last taken from it. */
  record Load(RowFeed feed, LoadedText text) {}

  private final Map<Long, Load> feeds = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();

  public void register(Connection database) throws SQLException {
    try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
      function
          .withName("varve_rows")
          .withParameter(DuckDBColumnType.BIGINT)
          .withFunction(this)
          .register(database);
    }
  }

  /** Does some work with a query of the feed's rows, which may run once. */
  public <T> T reading(RowFeed feed, Function<String, T> work) {
    long id = ids.incrementAndGet();
    List<String> outputs = new ArrayList<>();
    for (Column column : feed.columns()) {
      outputs.add(
          Sql.cast(restored(Renderer.column(outputs.size()), column.type()), column.type()));
    }
    try (LoadedText text = new LoadedText()) {
      feeds.put(id, new Load(feed, text));
      return work.apply("SELECT " + Renderer.outputs(outputs) + " FROM varve_rows(" + id + ")");
    } finally {
      feeds.remove(id);
    }
  }

  /** The driver's vectors take no bytes, no nested values, and not every timestamp. */
  private static String restored(String value, Type type) {
    if (type.equals(Type.BINARY) || Types.isNested(type)) {
      return Wire.fromText(value, type);
    }
    return type.equals(Type.TIMESTAMP) || type.equals(Type.TIMESTAMP_NTZ)
        ? "make_timestamp(" + value + ")"
        : value;
  }

  @Override
  public Load bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Load load = requireNonNull(feeds.get(info.getParameter(0).getLong()));
    RowFeed feed = load.feed();
    for (int i = 0; i < feed.columns().size(); i++) {
      try (DuckDBLogicalType type = carrier(feed.columns().get(i).type())) {
        info.addResultColumn(Renderer.column(i), type);
      }
    }
    return load;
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
  public Load init(DuckDBTableFunctionInitInfo info) {
    info.setMaxThreads(1);
    return info.getBindData();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws InterruptedException {
    Load load = info.getBindData();
    // The one thread that reads has stored the last chunk before it asks for the next.
    load.text().close();
    RowFeed feed = load.feed();
    List<@Nullable Object[]> rows = feed.take();
    for (int column = 0; column < feed.columns().size() && !rows.isEmpty(); column++) {
      DuckDBWritableVector vector = chunk.vector(column);
      Type type = feed.columns().get(column).type();
      if (type.equals(Type.STRING) || type.equals(Type.BINARY) || Types.isNested(type)) {
        @Nullable String[] texts = new String[rows.size()];
        for (int row = 0; row < texts.length; row++) {
          Object value = rows.get(row)[column];
          texts[row] =
              value == null ? null : value instanceof String text ? text : Wire.write(value, type);
        }
        load.text().set(vector, texts);
      } else {
        FixedValues values = new FixedValues(vector, type);
        for (int row = 0; row < rows.size(); row++) {
          values.set(row, rows.get(row)[column]);
        }
      }
    }
    return rows.size();
  }
}
