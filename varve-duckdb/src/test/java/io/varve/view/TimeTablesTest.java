package io.varve.view;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code as_of} and {@code timeline} against a model that looks each day up in the snapshots. */
class TimeTablesTest extends ViewFixture {
  private static final int DAYS = 9;
  private static final int KEYS = 4;

  /** For each history, its snapshots by day. */
  private final Map<String, TreeMap<Integer, Map<Integer, String>>> snapshots =
      Map.of("a", new TreeMap<>(), "b", new TreeMap<>());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1|max_delete_share = 1",
        "2|max_delete_share = 1, open_end = '9999-12-31', validfrom_name = 'since', validto_name = 'until'",
        "3|max_delete_share = 1, delete_markers = true"
      })
  void agreeWithTheModel(int seed, String options) throws IOException {
    Random random = new Random(Long.getLong("varve.seed", 0) + seed);
    for (String name : List.of("a", "b")) {
      deliver(name, random);
      lake.sql(
          "CREATE HISTORY %s FROM SNAPSHOTS FILES '%s' KEY (id) OPTIONS (%s)"
              .formatted(name, folder.resolve(name), options));
    }
    lake.sql(
        "CREATE TABLE facts AS SELECT CAST(k.id AS STRING) AS id, date_add(DATE '2026-01-01', CAST(d.id AS INT)) AS seen FROM range(%d) k, range(%d) d"
            .formatted(KEYS, DAYS));
    strict(
        "joined",
        "SELECT f.id, day(f.seen), h.v FROM facts f LEFT JOIN as_of(a, f.seen) h ON h.id = f.id");
    strict("fixed", "SELECT id, v FROM as_of(a, '2026-01-05')");
    strict(
        "both",
        "SELECT id, a_v, b_v, day(validfrom) AS starts, day(validto) AS ends FROM timeline(a, b)");
    for (int round = 0; round < 4; round++) {
      deliver("a", random);
      deliver("b", random);
      refresh();
      List<String> joined = new ArrayList<>();
      List<String> both = new ArrayList<>();
      for (int key = 0; key < KEYS; key++) {
        int start = 1;
        for (int day = 1; day <= DAYS; day++) {
          joined.add("{%d, %d, %s}".formatted(key, day, at("a", day).get(key)));
          String values = both(key, day);
          if (day == DAYS || !values.equals(both(key, day + 1))) {
            if (!values.equals("null, null")) {
              both.add(
                  "{%d, %s, %d, %s}".formatted(key, values, start, day == DAYS ? null : day + 1));
            }
            start = day + 1;
          }
        }
      }
      assertThat(rows("TABLE joined")).containsExactlyInAnyOrderElementsOf(joined);
      assertThat(rows("TABLE both")).containsExactlyInAnyOrderElementsOf(both);
      assertThat(rows("TABLE fixed"))
          .containsExactlyInAnyOrderElementsOf(
              at("a", 5).entrySet().stream()
                  .map(row -> "{" + row.getKey() + ", " + row.getValue() + "}")
                  .toList());
    }
  }

  private String both(int key, int day) {
    return at("a", day).get(key) + ", " + at("b", day).get(key);
  }

  private Map<Integer, String> at(String history, int day) {
    return Optional.ofNullable(snapshots.get(history).floorEntry(day))
        .map(Map.Entry::getValue)
        .orElse(Map.of());
  }

  /** A snapshot of a day that has none yet, which may be an early one. */
  private void deliver(String history, Random random) throws IOException {
    int day =
        random
            .ints(1, DAYS)
            .filter(each -> !snapshots.get(history).containsKey(each))
            .findFirst()
            .orElseThrow();
    Map<Integer, String> rows = new TreeMap<>();
    random
        .ints(3, 0, KEYS)
        .boxed()
        .toList()
        .forEach(key -> rows.put(key, random.nextBoolean() ? "x" : "y"));
    snapshots.get(history).put(day, rows);
    Files.writeString(
        Files.createDirectories(folder.resolve(history)).resolve("2026-01-0" + day + ".csv"),
        rows.entrySet().stream()
            .map(row -> row.getKey() + "," + row.getValue() + "\n")
            .collect(joining("", "id,v\n", "")));
  }
}
