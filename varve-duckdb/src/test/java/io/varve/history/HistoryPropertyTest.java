package io.varve.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Option;
import io.varve.Refresh;
import io.varve.Refresh.Strategy;
import io.varve.RefreshOption;
import io.varve.Time;
import io.varve.Track;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any order and batching of random snapshots, with corrections, gives what the model gives. */
class HistoryPropertyTest {
  private static final List<String> KEY = List.of("a", "b");
  private static final LocalDate START = LocalDate.of(2026, 1, 1);
  private static final int DAYS = 7;

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsTheModel(int seed) throws IOException {
    Random random = new Random(seed * 7919L + 1);
    Track first =
        Track.of("h")
            .key("a", "b")
            .option(Option.MISSING_COLUMNS, "null")
            .option(Option.DELETION_VECTORS, String.valueOf(random.nextBoolean()));
    HistoryModel model =
        switch (seed % 3) {
          case 0 -> new HistoryModel(KEY, name -> true);
          case 1 -> {
            first.compareExcept("y");
            yield new HistoryModel(KEY, name -> !name.equals("y"));
          }
          default -> {
            first.compare("x", "y");
            yield new HistoryModel(KEY, name -> !name.equals("z"));
          }
        };
    Path in = Files.createDirectory(folder.resolve("in"));
    try (Lake lake = Lake.open(folder.resolve("lake"))) {
      for (int run = 0; run < Integer.getInteger("runs", 6); run++) {
        Track track = (run == 0 ? first.from(in) : Track.of("h")).replace();
        ZSet<Map<String, String>> before = model.versions();
        List<Path> files = new ArrayList<>();
        boolean anyNew = false;
        for (int day : random.ints(0, DAYS).distinct().limit(1 + random.nextInt(3)).toArray()) {
          LocalDate time = START.plusDays(day);
          List<String> columns =
              new ArrayList<>(
                  random.nextInt(3) == 0
                      ? List.of("a", "b", "x", "y", "z")
                      : List.of("a", "b", "x", "y"));
          Collections.shuffle(columns, random);
          Set<Map<String, String>> rows = rows(columns, random);
          anyNew |= !rows.equals(model.snapshots.put(time, rows));
          // The run's number makes each delivery a new file, even if an earlier one had these rows.
          files.add(
              Files.writeString(
                  in.resolve(time + ".csv"), csv(columns, rows, random) + "\n".repeat(run)));
          track.accept(Time.of(time));
        }

        Refresh refresh = lake.track(track);

        assertThat(HistoryModel.read(lake.history("h").versions())).isEqualTo(model.versions());
        assertThat(refresh.strategy())
            .isEqualTo(run == 0 ? Strategy.FULL : anyNew ? Strategy.INCREMENTAL : Strategy.NONE);
        Collection<Long> change = model.versions().minus(before).weights().values();
        assertThat(refresh.rowsAdded())
            .isEqualTo(change.stream().filter(weight -> weight > 0).count());
        assertThat(refresh.rowsRemoved())
            .isEqualTo(change.stream().filter(weight -> weight < 0).count());
        for (Path file : files) {
          if (random.nextBoolean()) {
            Files.delete(file);
          }
        }
      }
      LocalDate from = START.plusDays(random.nextInt(DAYS));
      LocalDate to = START.plusDays(random.nextInt(DAYS));
      assertThat(HistoryModel.read(lake.history("h").diff(Time.of(from), Time.of(to))))
          .isEqualTo(model.asOf(to).minus(model.asOf(from)));
      assertThat(lake.verify().get(0).problems()).isEmpty();
      assertThat(lake.refresh().get(0).strategy()).isEqualTo(Strategy.NONE);
      lake.refresh(RefreshOption.FULL);
      assertThat(HistoryModel.read(lake.history("h").versions())).isEqualTo(model.versions());
    }
  }

  /** Tiny domains, so that keys collide and values return. */
  private static Set<Map<String, String>> rows(List<String> columns, Random random) {
    Set<Map<String, String>> rows = new LinkedHashSet<>();
    int chance = random.nextInt(10) == 0 ? 0 : 8;
    for (Map<String, String> key :
        List.of(
            Map.of("a", "1", "b", "12"),
            Map.of("a", "11", "b", "2"),
            Map.of("a", "1"),
            Map.of("b", "1"),
            Map.of("a", "é", "b", "2"))) {
      Map<String, String> row = new TreeMap<>(key);
      for (String column : columns) {
        int draw = random.nextInt(8);
        if (!KEY.contains(column) && draw > 0) {
          row.put(column, draw > 1 ? "red" : "湖");
        }
      }
      if (random.nextInt(10) < chance) {
        rows.add(row);
      }
    }
    return rows;
  }

  private static String csv(List<String> columns, Set<Map<String, String>> rows, Random random) {
    List<String> lines = new ArrayList<>();
    for (Map<String, String> row : rows) {
      String line =
          columns.stream().map(column -> row.getOrDefault(column, "")).collect(joining(","));
      lines.addAll(Collections.nCopies(random.nextInt(12) == 0 ? 2 : 1, line));
    }
    Collections.shuffle(lines, random);
    lines.add(0, String.join(",", columns));
    return String.join("\n", lines) + "\n";
  }
}
