package io.varve.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.KeptLakes;
import io.varve.Lake;
import io.varve.Listener;
import io.varve.Problem;
import io.varve.Settings;
import io.varve.Track;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake, a folder of extracts beside it, and ways to look at the history {@code h}. */
abstract class LakeFixture {
  @TempDir Path folder;
  Path in;
  Lake lake;
  final List<String> messages = new ArrayList<>();

  @BeforeEach
  void openLake() throws IOException {
    in = Files.createDirectory(folder.resolve("in"));
    Listener listener =
        new Listener() {
          @Override
          public void note(String message) {
            messages.add(message);
          }

          @Override
          public void warning(String message) {
            messages.add(message);
          }
        };
    lake = Lake.open(folder.resolve("lake"), Settings.defaults().withListener(listener));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  Path csv(String name, String... lines) throws IOException {
    Files.createDirectories(in.resolve(name).getParent());
    return Files.write(in.resolve(name), List.of(lines));
  }

  Path parquet(String name, String query) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + in.resolve(name) + "' (FORMAT parquet)");
    }
    return in.resolve(name);
  }

  Track first() {
    return Track.of("h").from(in).key("id");
  }

  static Track again() {
    return Track.of("h");
  }

  /** Each version as its data columns and its interval. */
  List<String> versions() {
    return lake.history("h").versions().toList().stream()
        .map(
            row ->
                IntStream.range(0, row.columns().size() - 2)
                    .mapToObj(i -> Objects.toString(row.text(i), ""))
                    .collect(joining(",")))
        .toList();
  }

  /** Runs a request that must be refused, and leave every file of the table as it was. */
  void refused(Track track, VarveException.Kind kind, String... words) throws IOException {
    List<Path> before = tableFiles();
    assertThatThrownBy(() -> lake.track(track))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
        .hasMessageContainingAll(words);
    assertThat(tableFiles()).isEqualTo(before);
  }

  List<Path> tableFiles() throws IOException {
    Path table = folder.resolve("lake/h");
    if (!Files.exists(table)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(table)) {
      return files.sorted().toList();
    }
  }

  /** The rows of the last statement, as text. */
  List<String> rows(String statements) {
    return lake.sql(statements).stream()
        .map(
            row ->
                IntStream.range(0, row.columns().size())
                    .mapToObj(i -> Objects.toString(row.text(i), ""))
                    .collect(joining(",")))
        .toList();
  }

  /** Runs statements whose last must be refused, and leave the history's files as they were. */
  void refused(String statements, VarveException.Kind kind, String... words) throws IOException {
    List<Path> before = tableFiles();
    assertThatThrownBy(() -> lake.sql(statements))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
        .hasMessageContainingAll(words);
    assertThat(tableFiles()).isEqualTo(before);
  }

  void verifies() {
    assertThat(lake.verify().stream().flatMap(each -> each.problems().stream())).isEmpty();
  }

  /** A file of the keys 1 to n, each with the cells that a function gives it. */
  Path numbered(String name, String header, int keys, IntFunction<String> cells)
      throws IOException {
    return csv(
        name,
        Stream.concat(
                Stream.of(header),
                IntStream.rangeClosed(1, keys).mapToObj(i -> i + "," + cells.apply(i)))
            .toArray(String[]::new));
  }

  /** The problems of a request that must be refused. */
  List<Problem> problems(Track track) {
    return catchThrowableOfType(VarveException.class, () -> lake.track(track)).problems();
  }

  void unpack(String kept) throws IOException {
    KeptLakes.unpack(kept, folder.resolve("lake"));
  }

  /** Interrupts work that would not end by itself, which must then fail as cancelled. */
  static void isCancelled(Runnable work) throws InterruptedException {
    FutureTask<Boolean> job = new FutureTask<>(work, true);
    Thread thread = new Thread(job);
    thread.setDaemon(true);
    thread.start();
    thread.join(700);

    thread.interrupt();

    assertThatThrownBy(() -> job.get(2, TimeUnit.MINUTES))
        .cause()
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY));
  }
}
