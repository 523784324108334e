package io.varve.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Plain DuckDB, for making data and for running peers. */
final class Duck implements AutoCloseable {
  private final Connection connection;

  Duck(Path scratch) throws SQLException {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("preserve_insertion_order", "false");
    options.setProperty("temp_directory", scratch.resolve("spill").toString());
    connection = DriverManager.getConnection("jdbc:duckdb:", options);
  }

  static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void write(String query, Path file) throws SQLException {
    run("COPY (" + query + ") TO " + quoted(file) + " (FORMAT parquet)");
  }

  /** Makes a table of these numbers. */
  void fill(String table, LongStream numbers) throws SQLException {
    run("CREATE OR REPLACE TABLE " + table + " (n BIGINT)");
    try (DuckDBAppender appender =
        connection.unwrap(DuckDBConnection.class).createAppender(table)) {
      for (long number : numbers.toArray()) {
        appender.beginRow().append(number).endRow();
      }
    }
  }

  List<List<Object>> rows(String query) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    forEach(query, rows::add);
    return rows;
  }

  /** Streams a query's rows, each as the list of its values. */
  void forEach(String query, Consumer<List<Object>> action) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          values.add(rows.getObject(i));
        }
        action.accept(values);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
