package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.varve.files.database.Connections;
import io.varve.storage.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A database server on loopback, from the folder of programs that a variable names. */
final class Server implements AutoCloseable {
  static final String PASSWORD = System.getenv("VARVE_JDBC_PASSWORD");

  private final Process process;
  private final String url;

  private Server(Path folder, String url, String... command) throws Exception {
    this.url = url;
    process = start(folder, command);
    for (int attempt = 0; ; attempt++) {
      try (Connection unused = connect()) {
        return;
      } catch (SQLException e) {
        if (attempt == 600 || !process.isAlive()) {
          close();
          throw new IllegalStateException(Files.readString(folder.resolve("log")), e);
        }
        Thread.sleep(100);
      }
    }
  }

  static Server postgres(Path folder) throws Exception {
    Path bin = programs("VARVE_POSTGRES_BIN");
    Files.writeString(folder.resolve("password"), PASSWORD);
    assertThat(
            start(
                    folder,
                    bin + "/initdb",
                    "-D",
                    "data",
                    "-U",
                    "tester",
                    "-A",
                    "scram-sha-256",
                    "--pwfile=password",
                    "-E",
                    "UTF8",
                    "--no-sync")
                .waitFor())
        .as(() -> folder.resolve("log").toString())
        .isZero();
    int port = freePort();
    return new Server(
        folder,
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=tester",
        bin + "/postgres",
        "-D",
        "data",
        "-h",
        "127.0.0.1",
        "-p",
        "" + port,
        "-k",
        "",
        "-F");
  }

  static Server mysql(Path folder) throws Exception {
    String bin = System.getenv("VARVE_MYSQL_BIN");
    assumeTrue(bin != null, "VARVE_MYSQL_BIN is not set");
    String data = "--datadir=" + folder.resolve("data");
    Path users =
        Files.writeString(
            folder.resolve("users.sql"),
            "CREATE DATABASE shop;\nCREATE USER tester IDENTIFIED BY '"
                + PASSWORD
                + "';\nGRANT ALL ON *.* TO tester;\n");
    assertThat(
            start(folder, bin + "/mysqld", "--no-defaults", "--initialize-insecure", data)
                .waitFor())
        .isZero();
    int port = freePort();
    return new Server(
        folder,
        "jdbc:mysql://127.0.0.1:" + port + "/shop?user=tester&allowMultiQueries=true",
        bin + "/mysqld",
        "--no-defaults",
        data,
        "--init-file=" + users,
        "--bind-address=127.0.0.1",
        "--port=" + port,
        "--socket=" + folder.resolve("s"),
        "--mysqlx=OFF",
        "--sql-mode=",
        "--default-time-zone=+05:00",
        "--cte-max-recursion-depth=100000");
  }

  /** CI must have the server, and elsewhere the test is skipped without it. */
  private static Path programs(String variable) {
    String folder = System.getenv(variable);
    assumeTrue(folder != null || System.getenv("CI") != null, variable + " is not set");
    return Path.of(folder);
  }

  /** A server refuses to run as root, and then runs as nobody. */
  private static Process start(Path folder, String... command) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Stream<String> user =
        System.getProperty("user.name").equals("root")
            ? Stream.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
            : Stream.empty();
    return new ProcessBuilder(Stream.concat(user, Stream.of(command)).toList())
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  String url() {
    return url;
  }

  Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("password", PASSWORD);
    return Connections.driver(new Database(url, "", null)).connect(url, settings);
  }

  void run(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() {
    kill();
  }

  void kill() {
    List<ProcessHandle> all =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** Does some work while money moves between the 30,000 rows of the table accounts. */
  void whileTransferring(Runnable work) throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Integer> writer =
        new FutureTask<>(
            () -> {
              int transfers = 0;
              try (Connection connection = connect();
                  Statement statement = connection.createStatement()) {
                while (!done.get()) {
                  statement.execute(
                      "UPDATE accounts SET balance = balance + CASE WHEN id < 15000 THEN 1 ELSE -1 END WHERE id IN (%d, %d)"
                          .formatted(1 + transfers % 9999, 30000 - transfers++ % 9999));
                }
              }
              return transfers;
            });
    new Thread(writer).start();
    try {
      work.run();
    } finally {
      done.set(true);
    }
    assertThat(writer.get()).isPositive();
  }

  /** Kills the server, from another thread, as soon as a query has a row. */
  FutureTask<Void> killOnce(Statement statement, String query) {
    FutureTask<Void> killer =
        new FutureTask<>(
            () -> {
              while (!statement.executeQuery(query).next()) {
                Thread.sleep(10);
              }
              kill();
              return null;
            });
    new Thread(killer).start();
    return killer;
  }
}
