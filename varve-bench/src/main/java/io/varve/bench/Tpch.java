package io.varve.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.engine.parquet.WrittenFile;
import io.varve.plan.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;

/** TPC-H's tables and its 22 queries, from Trino's generator. Money is DECIMAL(15,2). */
public final class Tpch {
  public static final int QUERIES = 22;

  private static final Pattern VIEW =
      Pattern.compile("CREATE OR REPLACE VIEW (\\w+) AS(.*?);", Pattern.DOTALL);

  private Tpch() {}

  public static List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  public static List<Column> columns(String table) {
    return TpchTable.getTable(table).getColumns().stream()
        .map(column -> new Column(column.getColumnName(), type(column)))
        .toList();
  }

  /** Generates a table as Parquet files in a folder. Scale 1 has six million line items. */
  public static List<Location> write(Session session, String table, double scale, Path folder) {
    Plan.Materialized rows =
        session.load(columns(table), sink -> generate(TpchTable.getTable(table), scale, sink));
    try {
      return session.write(rows, Location.of(folder)).stream().map(WrittenFile::path).toList();
    } finally {
      session.release(rows);
    }
  }

  /** A query, from 1 to {@link #QUERIES}, as one statement of Spark SQL. */
  public static String query(int number) {
    String name = "queries/q" + number + ".sql";
    try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream(name), name)) {
      return VIEW.matcher(new String(in.readAllBytes(), UTF_8))
          .replaceFirst("WITH $1 AS ($2)")
          .replaceAll("(?m)^--.*|;", "")
          .replaceAll("decimal '([\\d.]+)'", "$1")
          .replaceAll("date\\(('[-\\d]+')\\)", "DATE $1")
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same as a view's query, all of whose columns need names. */
  public static String viewQuery(int number) {
    return query(number).replaceFirst("(?i)o_totalprice,\\s+sum\\(l_quantity\\)", "$0 AS quantity");
  }

  private static <E extends TpchEntity> void generate(
      TpchTable<E> table, double scale, RowSink sink) {
    for (E row : table.createGenerator(scale, 1, 1)) {
      sink.add(table.getColumns().stream().map(column -> value(column, row)).toArray());
    }
  }

  private static Type type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case INTEGER -> Type.INT;
      case IDENTIFIER -> Type.BIGINT;
      case DATE -> Type.DATE;
      case DOUBLE -> new Type.Decimal(15, 2);
      case VARCHAR -> Type.STRING;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case INTEGER -> column.getInteger(row);
      case IDENTIFIER -> column.getIdentifier(row);
      case DATE -> LocalDate.ofEpochDay(column.getDate(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
      case VARCHAR -> column.getString(row);
    };
  }
}
