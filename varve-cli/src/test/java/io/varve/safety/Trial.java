package io.varve.safety;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.safety.Scenario.Repeat;
import io.varve.safety.WatchedDisk.Kind;
import io.varve.safety.WatchedDisk.Write;
import io.varve.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scenario's lake, which is put back to just before the action for each attempt. */
final class Trial implements AutoCloseable {
  /** What the user was told. */
  enum Told {
    DONE,
    NOT_DONE,
    NOTHING;

    static Told by(Optional<VarveException> failure) {
      return byExit(failure.map(e -> e.kind().exitCode()).orElse(0));
    }

    static Told byExit(int code) {
      assertThat(code).isIn(0, 3);
      return code == 0 ? DONE : NOT_DONE;
    }
  }

  static final boolean THOROUGH = Boolean.getBoolean("thorough");

  private final Scenario scenario;
  private final Path folder;
  private final Path extracts;
  private final Path start;
  private final Lake lake;
  private final List<Write> writes = new ArrayList<>();
  private final List<String> needed;
  private final Map<String, String> before;
  private final Set<List<Object>> recovered = new HashSet<>();

  /** Runs the scenario once undisturbed, to learn its writes and the files that it needs. */
  Trial(Scenario scenario, Path scratch) {
    this.scenario = scenario;
    folder = scratch.resolve("lake");
    extracts = scratch.resolve("extracts");
    start = scratch.resolve("start");
    lake = Lake.open(folder);
    scenario.given().forEach(this::run);
    if (!folder.toFile().isDirectory()) {
      assertThat(folder.toFile().mkdirs()).isTrue();
    }
    Folders.mirror(folder, start);
    before = scenario.repeat() == Repeat.APPLIES_TWICE ? results() : Map.of();
    assertThat(attempt(WatchedDisk.of(writes::add))).isEmpty();
    assertThat(results()).isEqualTo(scenario.expected()).isNotEqualTo(before);
    needed = vacuumed();
  }

  Path folder() {
    return folder;
  }

  Lake lake() {
    return lake;
  }

  List<String> words() {
    return scenario.action().words(extracts);
  }

  /** The writes of the action when nothing fails. */
  List<Write> writes() {
    return writes;
  }

  /**
   * The numbers of the writes to interfere with. These are all for UPDATE, and under {@code
   * -Dthorough}. Otherwise they are the first commit and the first change after each commit that is
   * not the last, and for a central scenario also every commit and every third write.
   */
  List<Integer> points() {
    List<Integer> all = IntStream.range(0, writes.size()).boxed().toList();
    List<Integer> commits = all.stream().filter(n -> writes.get(n).isCommit()).toList();
    if (THOROUGH || scenario.equals(Scenario.UPDATE) || commits.isEmpty()) {
      return all;
    }
    // A commit is followed by forcing its folder, and then by deleting its draft.
    Stream<Integer> following = commits.stream().limit(commits.size() - 1).map(n -> n + 2);
    Stream<Integer> others =
        Scenario.CENTRAL.contains(scenario)
            ? all.stream().filter(n -> n % 3 == 0 || commits.contains(n))
            : commits.stream().limit(1);
    return Stream.concat(others, following).distinct().sorted().toList();
  }

  /** Without those that only force files to disk, which no other process can tell. */
  List<Integer> visiblePoints() {
    return points().stream().filter(n -> writes.get(n).kind() != Kind.FORCE).toList();
  }

  /** Names the write in any failure. */
  void at(int point, Runnable check) {
    try {
      check.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("at write " + point + ", " + writes.get(point) + ": " + e, e);
    }
  }

  void reset() {
    Folders.mirror(start, folder);
  }

  void run(Step step) {
    step.run(lake, extracts);
  }

  /** Runs the action from the start on a disk, and returns its failure. */
  Optional<VarveException> attempt(Storage disk) {
    reset();
    return Mounts.with(
        folder,
        disk,
        () -> {
          try {
            run(scenario.action());
            return Optional.empty();
          } catch (VarveException e) {
            assertThat(e.kind()).as(e.getMessage()).isEqualTo(VarveException.Kind.RETRY);
            return Optional.of(e);
          }
        });
  }

  /**
   * Runs the action again as its user would. The lake must then be as if nothing had happened, and
   * VACUUM must leave the same files. Attempts that left the same files are taken further only
   * once.
   */
  void recover(Told told) {
    if (!recovered.add(List.of(told, Folders.shape(folder)))) {
      return;
    }
    Mounts.with(
        folder,
        WatchedDisk.of(write -> {}),
        () -> {
          if (scenario.repeat() == Repeat.HARMLESS
              || told == Told.NOT_DONE
              || (told == Told.NOTHING && results().equals(before))) {
            run(scenario.action());
          }
          if (scenario.repeat() == Repeat.APPLIES_TWICE) {
            lake.refresh();
          }
          assertThat(vacuumed()).isEqualTo(needed);
          assertThat(results()).isEqualTo(scenario.expected());
          return assertThat(lake.verify()).allMatch(Verification::passed);
        });
  }

  void vacuum() {
    Folders.contents(folder).stream()
        .filter(path -> path.getNameCount() == 3)
        .filter(path -> path.getFileName().toString().matches("\\d{20}\\.json"))
        .map(path -> path.getName(0))
        .distinct()
        .forEach(name -> lake.sql("VACUUM " + name + " RETAIN 0 HOURS"));
  }

  /** The files that VACUUM leaves, other than log entries, checkpoints and locks. */
  private List<String> vacuumed() {
    vacuum();
    return Folders.shape(folder).stream()
        .filter(name -> !name.matches(".*(/|/_delta_log/[^.]\\S*)|_varve/locks/.*"))
        .toList();
  }

  Map<String, String> results() {
    Map<String, String> results = new HashMap<>();
    scenario.expected().keySet().forEach(query -> results.put(query, rows(lake, query)));
    return results;
  }

  static String rows(Lake lake, String query) {
    return lake.sql(query).stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(joining(" ")))
        .sorted()
        .collect(joining(", "));
  }

  @Override
  public void close() {
    lake.close();
  }
}
