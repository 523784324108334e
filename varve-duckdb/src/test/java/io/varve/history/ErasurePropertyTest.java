package io.varve.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random keys are erased from random graphs, and must then be nowhere in the lake. */
class ErasurePropertyTest extends LakeFixture {
  private static final int PEOPLE = 12;
  private static final List<String> HISTORIES = List.of("h", "g");
  private static final List<String> QUERIES =
      List.of(
          "SELECT id, email, region, n FROM %s",
          "SELECT id, upper(email) AS email, region, n FROM %s WHERE n > 0",
          "SELECT DISTINCT id, email, region, n FROM %s",
          "SELECT id, max(email) AS email, min(region) AS region, max(n) AS n FROM %s GROUP BY id",
          "SELECT min(id) AS id, max(email) AS email, region, count(DISTINCT email) AS n FROM %s GROUP BY region",
          "SELECT a.id, b.email, a.region, b.n FROM %s a LEFT JOIN (SELECT DISTINCT id, email, n FROM %s) b ON a.id = b.id",
          "SELECT id, email, region, n FROM %s UNION SELECT id, email, region, n FROM %s",
          "SELECT id, lag(email) OVER (ORDER BY id, email, region, n) AS email, region, n FROM %s",
          "SELECT id, email, region, n FROM %s ORDER BY id, email, region, n LIMIT 5");

  private Random random;
  private boolean fromFiles;
  private int day;
  private final List<String> views = new ArrayList<>();
  private final List<String> script = new ArrayList<>();

  static IntStream seeds() {
    int first = Integer.getInteger("firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void erasedValuesAreInNoByteAndNoName(int seed) throws IOException, SQLException {
    random = new Random(seed * 7919L + 3);
    fromFiles = seed % 2 == 0;
    try {
      eraseFromRandomGraph();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e + "\nafter\n" + String.join(";\n", script), e);
    }
  }

  private void eraseFromRandomGraph() throws IOException, SQLException {
    sql("CREATE TABLE s (id STRING, email STRING, n STRING, region STRING, seen DATE)");
    deliver();
    HISTORIES.forEach(this::createHistory);
    for (int i = 0, count = 2 + random.nextInt(3); i < count; i++) {
      defineView(i);
      views.add("v" + i);
    }
    Set<String> erased = new TreeSet<>();
    for (int round = 0; round < 2; round++) {
      for (int step = random.nextInt(3); step >= 0; step--) {
        live();
      }
      assertThat(traces().of(erased)).as("after later loads").isEmpty();
      Set<String> chosen = new TreeSet<>();
      random.ints(2, 0, PEOPLE).forEach(person -> chosen.add(token(person)));
      chosen.add(token(round));
      chosen.removeAll(erased);
      if (chosen.isEmpty()) {
        continue;
      }
      String keys = chosen.stream().map(token -> "'" + token + "'").collect(joining(", "));
      String others = "SELECT * FROM h WHERE id NOT IN (" + keys + ")";
      List<String> before = rows(others);
      assertThat(traces().of(chosen)).isNotEmpty();

      erase("id IN (" + keys + ")");

      erased.addAll(chosen);
      assertThat(traces().of(erased)).isEmpty();
      assertThat(rows("SELECT * FROM h")).containsExactlyInAnyOrderElementsOf(before);
    }
    deliver();
    lake.refresh();
    assertThat(traces().of(erased)).as("after later loads").isEmpty();
    verifies();
  }

  private void erase(String condition) {
    boolean purge = random.nextBoolean();
    for (String history : HISTORIES) {
      sql("ALTER HISTORY " + history + " ERASE WHERE " + condition + (purge ? " PURGE" : ""));
    }
    if (!purge) {
      lake.refresh();
      HISTORIES.forEach(name -> sql("VACUUM " + name + " RETAIN 0 HOURS"));
      views.forEach(name -> sql("VACUUM " + name + " RETAIN 0 HOURS"));
    }
  }

  private void live() throws IOException {
    deliver();
    lake.refresh();
    switch (random.nextInt(5)) {
      case 0 -> sql("OPTIMIZE " + pick(views));
      case 1 -> sql("FREEZE HISTORY " + pick(HISTORIES));
      case 2 -> sql("VACUUM " + pick(views) + " RETAIN 0 HOURS");
      default -> defineView(random.nextInt(views.size()));
    }
  }

  /** What every value of a person starts with, so that a statistic that is cut short has it too. */
  private static String token(int person) {
    return "qzxw" + (char) ('a' + person) + "vk";
  }

  /** One more day's rows. The first two people have a region to themselves. */
  private void deliver() throws IOException {
    String date = "2026-01-%02d".formatted(++day);
    List<List<String>> rows = new ArrayList<>();
    for (int person = 0; person < PEOPLE; person++) {
      if (day == 1 || random.nextInt(6) > 0) {
        rows.add(
            List.of(
                token(person),
                token(person) + random.nextInt(2) + "@example.com",
                day > 1 && random.nextInt(10) == 0 ? token(person) : "" + random.nextInt(3),
                person < 2 ? token(person) + "land" : person % 2 == 0 ? "north" : "south"));
      }
    }
    if (fromFiles) {
      for (String region : new TreeSet<>(rows.stream().map(row -> row.get(3)).toList())) {
        csv(
            date + "/region=" + region + "/part.csv",
            rows.stream()
                .filter(row -> row.get(3).equals(region))
                .map(row -> String.join(",", row.subList(0, 3)))
                .collect(joining("\n", "id,email,n\n", "")));
      }
    } else {
      sql(
          rows.stream()
              .map(row -> "('" + String.join("', '", row) + "', DATE '" + date + "')")
              .collect(joining(", ", "INSERT INTO s VALUES ", "")));
    }
  }

  private void createHistory(String name) {
    boolean per = random.nextBoolean();
    sql(
        "CREATE HISTORY %s FROM %s %s KEY (%s) %s %s OPTIONS (type = 'n=INT', bad_rows = reject, max_delete_share = 1, deletion_vectors = %s, delete_markers = %s)"
            .formatted(
                name,
                pick(List.of("SNAPSHOTS", "SNAPSHOTS", "EVENTS")),
                fromFiles ? "FILES '" + in + "'" : "s",
                per ? "region, id" : "id",
                fromFiles ? "" : "AS OF seen" + (random.nextBoolean() ? " VERSION seen" : ""),
                per ? "PER (region)" : "",
                random.nextBoolean(),
                random.nextBoolean()));
  }

  /** Defines a view, or replaces it, on the histories and the views before it. */
  private void defineView(int number) {
    List<String> sources = new ArrayList<>(HISTORIES);
    sources.addAll(views.subList(0, number));
    boolean vectors = number % 2 == 0;
    sql(
        "CREATE OR REPLACE MATERIALIZED VIEW v%d %s TBLPROPERTIES (delta.enableDeletionVectors = %s, delta.enableChangeDataFeed = %s, delta.checkpointInterval = %d) AS %s"
            .formatted(
                number,
                pick(List.of("", "PARTITIONED BY (region)", "PARTITIONED BY (id)")),
                vectors,
                vectors && random.nextBoolean(),
                1 + random.nextInt(4),
                pick(QUERIES).formatted(pick(sources), pick(sources))));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void sql(String statement) {
    script.add(statement);
    lake.sql(statement);
  }

  private Traces traces() throws IOException, SQLException {
    return Traces.in(folder.resolve("lake"), "s");
  }
}
