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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function that gives DuckDB the rows of some {@link Chunk}s. The driver's appender runs
 * a statement for every 2,048 rows, and takes three times as long.
 */
public final class RowsFunction
    implements DuckDBTableFunction<RowsFunction.Load, RowsFunction.Load, RowsFunction.Load> {
  /** The chunks that are left, and the text of the one that was last taken. */
  record Load(List<Column> columns, Iterator<Chunk> chunks, LoadedText text) {}

  private final Map<Long, Load> loads = new ConcurrentHashMap<>();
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

  /** Does some work with a query of the rows, which may run once. */
  public void reading(List<Column> columns, List<Chunk> chunks, Consumer<String> work) {
    long id = ids.incrementAndGet();
    List<String> outputs = new ArrayList<>();
    for (Column column : columns) {
      outputs.add(
          Sql.cast(restored(Renderer.column(outputs.size()), column.type()), column.type()));
    }
    try (LoadedText text = new LoadedText()) {
      loads.put(id, new Load(columns, chunks.iterator(), text));
      work.accept("SELECT " + Renderer.outputs(outputs) + " FROM varve_rows(" + id + ")");
    } finally {
      loads.remove(id);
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
    Load load = requireNonNull(loads.get(info.getParameter(0).getLong()));

    for (int i = 0; i < load.columns().size(); i++) {
      try (DuckDBLogicalType type = carrier(load.columns().get(i).type())) {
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
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    Load load = info.getBindData();
    // The one thread that reads has stored the last chunk before it asks for the next.
    load.text().close();
    if (!load.chunks().hasNext()) {
      return 0;
    }
    Chunk next = load.chunks().next();
    next.copyTo(chunk, load.text());
    return next.rows();
  }
}
