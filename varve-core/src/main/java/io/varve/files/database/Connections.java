package io.varve.files.database;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Database;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Opens connections to one database, and turns its failures into what to tell the user. The
 * password goes nowhere but to the driver.
 *
 * @param variable the environment variable that the user named for it
 */
public record Connections(Database database, Optional<String> variable) {
  private static final String DEFAULT_VARIABLE = "VARVE_JDBC_PASSWORD";
  private static final Map<String, ClassLoader> FOLDERS = new ConcurrentHashMap<>();

  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Does some work in one read-only transaction. */
  <T> T read(Work<T> work) {
    Vendor vendor = Vendor.of(database.url());
    Properties settings = new Properties();
    settings.putAll(vendor.settings());
    password().ifPresent(password -> settings.setProperty("password", password));
    try (Connection connection = driver(database).connect(database.url(), settings)) {
      vendor.begin(connection);
      T result = work.on(connection);
      connection.rollback();
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private Optional<String> password() {
    Optional<String> password =
        Optional.ofNullable(System.getenv(variable.orElse(DEFAULT_VARIABLE)));
    if (password.isEmpty() && variable.isPresent()) {
      throw VarveException.usage(
          "the environment variable that password_env names is not set",
          "set it to the password for " + database.name());
    }
    return password.filter(text -> !text.isEmpty());
  }

  /** It has no cause, since a driver's own message may hold the password. */
  VarveException failure(SQLException e) {
    String said = String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
    String fact =
        "cannot read "
            + database.name()
            + ": "
            + password().map(password -> said.replace(password, "…")).orElse(said);
    String state = Objects.toString(e.getSQLState(), "");
    if (state.startsWith("28") || state.equals("08004") || said.contains("Login failed")) {
      return VarveException.usage(
          fact,
          "check the user in the URL, and the password in "
              + (variable.isEmpty() ? DEFAULT_VARIABLE : "the variable that password_env names"));
    } else if (state.matches("(42|3D|3F|25|0A|S000).*")
        || said.matches("\\[SQLITE_(ERROR|CANTOPEN|NOTADB|READONLY).*")) {
      return VarveException.usage(
          fact, "check the URL, the table or the query, and the user's rights");
    }
    return state.matches("2[12].*")
        ? VarveException.data(fact, "correct the data or the query")
        : VarveException.retry(fact + "; nothing was written", null);
  }

  /** One of the class path, or of the folder of drivers. */
  public static Driver driver(Database database) throws SQLException {
    String folder =
        System.getProperty("varve.drivers", Objects.toString(System.getenv("VARVE_DRIVERS"), ""));
    for (Driver driver :
        ServiceLoader.load(
            Driver.class,
            folder.isEmpty()
                ? Connections.class.getClassLoader()
                : FOLDERS.computeIfAbsent(folder, Connections::jarsIn))) {
      if (driver.acceptsURL(database.url())) {
        return driver;
      }
    }
    throw VarveException.usage(
        "no driver takes the URL of " + database.name(),
        "check the URL; or put its driver's jar in a folder, and set VARVE_DRIVERS to that folder");
  }

  private static ClassLoader jarsIn(String path) {
    Location folder = Location.of(path);
    try {
      List<URL> jars = new ArrayList<>();
      for (FileInfo file : Storage.of(folder).list(folder)) {
        if (file.name().endsWith(".jar")) {
          jars.add(file.location().toPath().toUri().toURL());
        }
      }
      return new URLClassLoader(jars.toArray(URL[]::new), Connections.class.getClassLoader());
    } catch (IOException e) {
      throw VarveException.retry("cannot list the drivers in " + folder + ": " + e, e);
    }
  }
}
