package io.varve.duckdb;

import io.varve.Settings;
import io.varve.VarveException;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One in-memory database, which spills to a private folder under the JVM's temporary one. */
final class DuckDbEngine implements Engine {
  private final DuckDBConnection database;
  private final Path scratch;
  private final RowsFunction rowsFunction = new RowsFunction();

  DuckDbEngine(Settings settings) {
    try {
      scratch = Files.createTempDirectory("varve-");
    } catch (IOException e) {
      throw VarveException.retry("cannot make a folder to spill to: " + e, e);
    }
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("temp_directory", scratch.resolve("spill").toString());
    // Without this, a streamed result comes out of order even under ORDER BY.
    options.setProperty("preserve_insertion_order", "true");
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    settings.memoryLimit().ifPresent(bytes -> options.setProperty("memory_limit", bytes + "B"));
    try {
      database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
      try (Statement statement = database.createStatement()) {
        statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
      }
      Callback.register(database);
      rowsFunction.register(database);
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public Session open() {
    try {
      return new DuckDbSession(database.duplicate(), rowsFunction);
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public void close() {
    try {
      database.close();
      Files.deleteIfExists(scratch);
    } catch (SQLException e) {
      throw Failures.of(e);
    } catch (IOException e) {
      throw VarveException.retry("cannot remove " + scratch + ": " + e, e);
    }
  }
}
