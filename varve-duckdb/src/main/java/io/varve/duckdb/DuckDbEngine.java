package io.varve.duckdb;

import io.varve.Settings;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.rows.Failures;
import io.varve.duckdb.rows.RowsFunction;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One in-memory database, which spills to a private folder under the JVM's temporary one. */
public final class DuckDbEngine implements Engine {
  private final DuckDBConnection database;
  private final Settings settings;
  private final SpillFolder spill;
  private final RowsFunction rowsFunction = new RowsFunction();

  public DuckDbEngine(Settings settings) {
    this.settings = settings;
    spill = SpillFolder.in(Path.of(System.getProperty("java.io.tmpdir")));
    try {
      database = connect(settings, spill.path(), rowsFunction);
    } catch (RuntimeException | Error e) {
      spill.close();
      throw e;
    }
  }

  private static DuckDBConnection connect(
      Settings settings, Path spill, RowsFunction rowsFunction) {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("temp_directory", spill.toString());
    // Plans and their expressions are bounded before they come here, and have a deep stack.
    options.setProperty("max_expression_depth", "100000");
    // Without this, a streamed result comes out of order even under ORDER BY.
    options.setProperty("preserve_insertion_order", "true");
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    settings.memoryLimit().ifPresent(bytes -> options.setProperty("memory_limit", bytes + "B"));
    try {
      DuckDBConnection database =
          (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
      try (Statement statement = database.createStatement()) {
        statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
        Callback.register(database);
        rowsFunction.register(database);
      } catch (SQLException | RuntimeException e) {
        database.close();
        throw e;
      }
      return database;
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public Session open() {
    try {
      return new DuckDbSession(database.duplicate(), rowsFunction, new LocalCopies(settings));
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public void close() {
    try (spill) {
      database.close();
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }
}
