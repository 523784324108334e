package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Location;
import io.varve.Rows;
import io.varve.duckdb.parquet.FileNames;
import io.varve.duckdb.parquet.ParquetFooters;
import io.varve.duckdb.parquet.ParquetScans;
import io.varve.duckdb.parquet.ParquetWrites;
import io.varve.duckdb.parquet.PositionFilters;
import io.varve.duckdb.parquet.Queries;
import io.varve.duckdb.rows.Failures;
import io.varve.duckdb.rows.ResultRows;
import io.varve.duckdb.rows.RowFeed;
import io.varve.duckdb.rows.RowsFunction;
import io.varve.duckdb.syntax.DuckDbTypes;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.VectorFile;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.engine.render.Dialect;
import io.varve.engine.render.Renderer;
import io.varve.engine.run.DeepStack;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.roaringbitmap.RoaringBitmap;

/** One connection. What it holds are temporary tables, which end with it. */
final class DuckDbSession implements Session, Queries, PositionFilters.Keeper {
  /** Whether to print each statement and its time. */
  private static final boolean TRACE = Boolean.getBoolean("varve.trace");

  private final DuckDBConnection connection;
  private final RowsFunction rowsFunction;
  private final FileNames files = new FileNames();
  private final LocalCopies copies;
  private final Dialect dialect;
  private int names;

  DuckDbSession(DuckDBConnection connection, RowsFunction rowsFunction, LocalCopies copies) {
    this.copies = copies;
    dialect = new DuckDbDialect(new ParquetScans(new PositionFilters(this), files, copies::of));
    this.rowsFunction = rowsFunction;
    this.connection = connection;
  }

  @Override
  public Rows query(Plan plan) {
    String sql = Renderer.render(plan, dialect);
    long start = System.nanoTime();
    try {
      Rows rows = new ResultRows(cancellable(), sql, plan.columns());
      trace(sql, start);
      return rows;
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
        // When a stream fails before its first row, the driver loses the reason. This has it.
        release(materialize(plan));
      }
      throw Failures.of(e);
    }
  }

  @Override
  public String toSql(Plan plan) {
    return Renderer.render(plan, dialect);
  }

  @Override
  public Plan.Materialized materialize(Plan plan) {
    String name = "held" + names++;
    return new Plan.Materialized(
        name, plan.columns(), execute(creating(name) + Renderer.render(plan, dialect)));
  }

  private static String creating(String table) {
    return "CREATE TEMP TABLE " + table + " AS ";
  }

  @Override
  public Plan.Materialized load(List<Column> columns, Consumer<RowSink> source) {
    String name = "held" + names++;
    RowFeed feed =
        new RowFeed(
            columns,
            (chunks, first) ->
                rowsFunction.reading(
                    columns,
                    chunks,
                    query ->
                        execute((first ? creating(name) : "INSERT INTO " + name + " ") + query)));
    return new Plan.Materialized(
        name, columns, feed.run(source, () -> execute("DROP TABLE " + name)));
  }

  @Override
  public void release(Plan.Materialized materialized) {
    execute("DROP TABLE " + materialized.name());
  }

  @Override
  public ParquetFooter describe(Location file) {
    return ParquetFooters.read(
        this, file, () -> files.pattern(copies.of(List.of(ScanFile.whole(file))).get(0).path()));
  }

  @Override
  public Map<Long, List<WrittenFile>> write(
      Plan plan, List<ParquetField> fields, FileTarget target) {
    String query = Renderer.render(plan, dialect);
    // DuckDB cannot be told the folders of partitions, and can write to no storage but a local one.
    try (Storage.Scratch scratch = copies.scratch(target)) {
      Path folder = scratch.folder();
      return ParquetWrites.write(
          this,
          query,
          plan.columns(),
          fields,
          target,
          folder,
          files.withoutBackslash(folder),
          copies::uploaded);
    } catch (IOException e) {
      throw target.failure(e);
    }
  }

  @Override
  public boolean save(Plan plan, Location file) {
    String values =
        IntStream.range(0, plan.columns().size())
            .mapToObj(
                i ->
                    "CAST(%1$s AS %2$s) AS %1$s"
                        .formatted(Renderer.column(i), DuckDbTypes.toSql(plan.types().get(i))))
            .collect(joining(", "));
    execute(
        "COPY (SELECT %s FROM (%s)) TO %s (FORMAT parquet, COMPRESSION uncompressed, WRITE_BLOOM_FILTER false)"
            .formatted(
                values, Renderer.render(plan, dialect), Quoting.text(file.toPath().toString())));
    return true;
  }

  @Override
  public Map<Long, WrittenVector> writeVectors(
      Plan positions, List<RoaringBitmap> masked, FileTarget target) {
    Location file = target.folder(0).resolve(target.names().next());
    VectorFile vectors = new VectorFile();
    Map<Long, WrittenVector> written = new HashMap<>();
    byFile(positions)
        .forEach(
            (number, rows) -> {
              rows.or(masked.get(Math.toIntExact(number)));
              written.put(number, vectors.add(rows).pendingIn(file, vectors));
            });
    return written;
  }

  private Map<Long, RoaringBitmap> byFile(Plan plan) {
    // Lists cross JDBC faster than rows, and a bitmap per list keeps few of them in memory.
    String sql =
        "SELECT c0, list(c1) FROM ("
            + Renderer.render(plan, dialect)
            + ") GROUP BY c0, c1 // 65536";
    Map<Long, RoaringBitmap> positions = new HashMap<>();
    for (var part : fetch(sql, row -> Map.entry(row.getLong(1), bitmap(row.getArray(2))))) {
      positions.computeIfAbsent(part.getKey(), file -> new RoaringBitmap()).or(part.getValue());
    }
    return positions;
  }

  private static RoaringBitmap bitmap(java.sql.Array rows) throws SQLException {
    return RoaringBitmap.bitmapOfUnordered(
        Stream.of((Object[]) rows.getArray())
            .mapToInt(row -> Math.toIntExact((Long) row))
            .toArray());
  }

  @Override
  public void close() {
    try (files;
        copies) {
      connection.close();
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public String numbers(LongStream numbers) {
    return load(
            List.of(Plan.Scan.POSITION),
            sink -> numbers.forEach(number -> sink.add(new Object[] {number})))
        .name();
  }

  @Override
  public String bytes(byte[] bytes) {
    String name = "bytes" + names++;
    try (PreparedStatement statement =
        connection.prepareStatement("SET VARIABLE " + name + " = ?")) {
      statement.setBytes(1, bytes);
      statement.execute();
    } catch (SQLException e) {
      throw Failures.of(e);
    }
    return "getvariable('" + name + "')";
  }

  /** Returns how many rows it stored, if it is a statement that does. */
  private long execute(String sql) {
    return run(sql, Statement::getLargeUpdateCount);
  }

  /** Runs one statement to its end. */
  private <T> T run(String sql, Outcome<T> outcome) {
    long start = System.nanoTime();
    try (Statement statement = cancellable()) {
      statement.execute(sql);
      T result = outcome.of(statement);
      trace(sql, start);
      return result;
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  /**
   * A statement that an interrupt of this thread ends. Give it one command: the driver cannot
   * cancel any but the last. It would plan a prepared one twice.
   */
  private Statement cancellable() throws SQLException {
    Statement statement = connection.createStatement();
    DeepStack.onInterrupt(
        () -> {
          try {
            statement.cancel();
          } catch (SQLException ignored) {
            // It has ended already.
          }
        });
    return statement;
  }

  private static void trace(String sql, long start) {
    if (TRACE) {
      System.err.printf(Locale.ROOT, "-- %.1f ms%n%s;%n", (System.nanoTime() - start) / 1e6, sql);
    }
  }

  @Override
  public <T> List<T> fetch(String sql, RowReader<T> reader) {
    return run(
        sql,
        statement -> {
          List<T> list = new ArrayList<>();
          try (ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
              list.add(reader.read(rows));
            }
          }
          return list;
        });
  }

  private interface Outcome<T> {
    T of(Statement statement) throws SQLException;
  }
}
