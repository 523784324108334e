package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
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
    return DriverManager.getConnection(url, "tester", PASSWORD);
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
}
