package io.varve.files.database;

import io.varve.Location;
import io.varve.storage.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What differs between databases: the driver's settings, how it streams, and where the clock is.
 */
public enum Vendor {
  POSTGRESQL("SELECT CURRENT_TIMESTAMP"),
  MYSQL("SELECT UTC_TIMESTAMP(6)"),
  SQLSERVER("SELECT SYSUTCDATETIME()"),
  SQLITE("SELECT strftime('%Y-%m-%d %H:%M:%f', 'now')"),
  ORACLE("SELECT SYS_EXTRACT_UTC(SYSTIMESTAMP) FROM dual"),
  OTHER("SELECT CURRENT_TIMESTAMP");

  private static final String SQLITE_URL = "jdbc:sqlite:";

  private static final int SQLSERVER_SNAPSHOT = 4096;

  final String clock;

  Vendor(String clock) {
    this.clock = clock;
  }

  static Vendor of(String url) {
    String name = url.split(":", 3)[1].replace("mariadb", "mysql");
    return Stream.of(values())
        .filter(vendor -> vendor.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(OTHER);
  }

  /** With the absolute path of a SQLite file, since a later run may start in another folder. */
  public static Database anchored(Database database) {
    String url = database.url();
    return url.matches(SQLITE_URL + "(?!file:|:).+")
        ? new Database(
            SQLITE_URL + Location.of(url.substring(SQLITE_URL.length())),
            database.table(),
            database.query())
        : database;
  }

  Map<String, String> settings() {
    return switch (this) {
      case POSTGRESQL -> Map.of("tcpKeepAlive", "true", "ApplicationName", "varve");
      // By default, 5 in a TINYINT(1) is true, a FLOAT has six digits, and a TIMESTAMP is in the
      // server's zone.
      case MYSQL ->
          Map.of(
              "tinyInt1isBit",
              "false",
              "yearIsDateType",
              "false",
              "useServerPrepStmts",
              "true",
              "connectionTimeZone",
              "+00:00",
              "forceConnectionTimeZoneToSession",
              "true");
      // Read-only, so that a mistyped path makes no file.
      case SQLITE -> Map.of("open_mode", "1");
      case SQLSERVER, ORACLE, OTHER -> Map.of();
    };
  }

  /** What makes the driver stream, rather than hold the whole result. */
  int fetchSize(String url) {
    return url.startsWith("jdbc:mysql:") ? Integer.MIN_VALUE : 10_000;
  }

  /** Starts a read-only transaction in which every statement sees the same rows. */
  void begin(Connection connection) throws SQLException {
    int level =
        this == POSTGRESQL || this == MYSQL
            ? Connection.TRANSACTION_REPEATABLE_READ
            : this == SQLSERVER && allowsSnapshots(connection)
                ? SQLSERVER_SNAPSHOT
                : Connection.TRANSACTION_SERIALIZABLE;
    if (level == SQLSERVER_SNAPSHOT
        || connection.getMetaData().supportsTransactionIsolationLevel(level)) {
      connection.setTransactionIsolation(level);
    }
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
  }

  private static boolean allowsSnapshots(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet state =
            statement.executeQuery(
                "SELECT snapshot_isolation_state FROM sys.databases WHERE database_id = DB_ID()")) {
      return state.next() && state.getInt(1) == 1;
    }
  }
}
