package io.varve.history;

import static io.varve.history.ProtocolModel.DAYS;
import static io.varve.history.ProtocolModel.KEYS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.Refresh;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.history.ProtocolModel.Observation;
import io.varve.history.ProtocolModel.Slot;
import io.varve.history.ProtocolModel.Version;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Batches in any order, corrections, retractions, freezes, reopenings, deleted sources and keys
 * that migrate: the history is refused just when the model is, and always equals it.
 */
class ProtocolPropertyTest extends LakeFixture {
  private static final LocalDate START = LocalDate.of(2026, 1, 1);
  private static final int STEPS = 14;

  private Random random;
  private ProtocolModel model;
  private boolean per;
  private boolean ranked;
  private boolean deletes;
  private boolean markers;
  private int batch;
  private List<Version> frozen = List.of();
  private final List<String> story = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsTheModel(int seed) {
    random = new Random(seed * 104729L + 7);
    create(seed);
    for (int step = 0; step < STEPS; step++) {
      switch (step < 2 ? 0 : random.nextInt(13)) {
        case 6, 7 -> retract();
        case 8 -> freeze();
        case 9 -> reopen();
        case 10, 11 -> deleteFrozenRows();
        case 12 -> run("REFRESH HISTORY h FULL");
        default -> deliver();
      }
      check();
    }
    run("REFRESH HISTORY h");
    assertThat(lake.verify("h").get(0).problems()).as(story()).isEmpty();
    run("REFRESH HISTORY h FULL");
    check();
  }

  private void create(int seed) {
    boolean events = seed % 4 == 3;
    per = seed % 4 == 1 || seed % 4 == 2 || (events && random.nextBoolean());
    ranked = random.nextInt(4) > 0;
    deletes = events || random.nextInt(3) == 0;
    markers = random.nextInt(3) == 0;
    boolean comparesNote = random.nextBoolean();
    model = new ProtocolModel(events, comparesNote);
    boolean counted = random.nextBoolean();
    run(
        "CREATE TABLE s (id INT, region STRING, seen DATE, colour STRING, note STRING, fix INT, op STRING, batch INT)"
            + " TBLPROPERTIES (delta.enableDeletionVectors = "
            + random.nextBoolean()
            + ")");
    run(
        "CREATE HISTORY h FROM "
            + (events ? "EVENTS" : "SNAPSHOTS")
            + " s KEY (id) AS OF seen"
            + (counted ? " VERSION batch" : "")
            + (per ? " PER (region)" : "")
            + (ranked ? " PRECEDENCE fix" : "")
            + (deletes ? " DELETE WHEN op = 'D'" : "")
            + (comparesNote ? "" : " COMPARE (colour)")
            + " OPTIONS (ignore = 'op"
            + (ranked ? "" : ",fix")
            + (counted ? "" : ",batch")
            + "', deletion_vectors = "
            + random.nextBoolean()
            + (markers
                ? ", delete_markers = true, open_end = '9999-12-31', surrogate_key = 'sk')"
                : ")"));
  }

  private void deliver() {
    List<Observation> rows = new ArrayList<>();
    for (int slots = 1 + random.nextInt(2); slots > 0; slots--) {
      Slot slot =
          new Slot(
              per ? pick("east", "west", "north") : "east",
              Math.min(DAYS - 1, random.nextInt(4) + random.nextInt(batch + 1)));
      boolean correction = model.slots().contains(slot);
      for (int id :
          random
              .ints(0, KEYS)
              .distinct()
              .limit(correction ? 1 : 1 + random.nextInt(per ? 3 : KEYS))
              .toArray()) {
        for (int copies = random.nextInt(8) == 0 ? 2 : 1; copies > 0; copies--) {
          boolean gone = deletes && random.nextInt(5) == 0;
          rows.add(
              new Observation(
                  id,
                  slot.region(),
                  slot.day(),
                  gone ? null : pick("red", "red", "red", null),
                  gone ? null : pick("a", "a", "b"),
                  ranked ? random.nextInt(correction || copies > 1 ? 9 : 3) : 0,
                  gone));
        }
      }
    }
    batch++;
    run("INSERT INTO s VALUES " + rows.stream().map(this::sql).collect(joining(", ")));
    if (model.deliver(rows)) {
      story.add("refresh");
      assertThat(lake.refresh(List.of("h")).get(0).strategy())
          .as(story())
          .isEqualTo(Refresh.Strategy.INCREMENTAL);
    } else {
      refuse("REFRESH HISTORY h");
      run("DELETE FROM s WHERE batch = " + batch);
    }
  }

  private String sql(Observation row) {
    return "(%d, '%s', %s, %s, %s, %d, '%s', %d)"
        .formatted(
            row.id(),
            row.region(),
            date(row.day()),
            text(row.colour()),
            text(row.note()),
            row.fix(),
            row.deletes() ? "D" : "U",
            batch);
  }

  private void retract() {
    List<Slot> slots = sorted(model.slots());
    if (slots.isEmpty()) {
      return;
    }
    Slot slot = slots.get(random.nextInt(slots.size()));
    String statement =
        "ALTER HISTORY h RETRACT "
            + date(slot.day())
            + (per ? " FOR ('" + slot.region() + "')" : "");
    if (!model.retract(slot)) {
      refuse(statement);
      return;
    }
    run(statement);
    // Rows that stay behind would count as delivered again once their time is rewritten.
    run("DELETE FROM s WHERE " + isIn(slot));
    if (random.nextBoolean()) {
      run("REFRESH HISTORY h");
    }
  }

  private void freeze() {
    run("FREEZE HISTORY h");
    model.freeze();
    frozen = model.versions();
  }

  private void reopen() {
    int day = random.nextInt(DAYS);
    run("REOPEN HISTORY h FROM " + date(day));
    model.reopen(day);
  }

  private void deleteFrozenRows() {
    if (model.frozenSlots().isEmpty()) {
      freeze();
    }
    run(
        "DELETE FROM s WHERE false"
            + sorted(model.frozenSlots()).stream()
                .map(slot -> " OR " + isIn(slot))
                .collect(joining()));
    run("REFRESH HISTORY h");
  }

  private void check() {
    List<Row> rows = lake.history("h").versions().toList();
    List<Version> found =
        rows.stream()
            .filter(row -> !markers || row.get("isdeleted").equals(false))
            .map(ProtocolPropertyTest::version)
            .toList();
    assertThat(found).as(story()).isEqualTo(model.versions());
    for (int i = 1; i < rows.size(); i++) {
      Version earlier = version(rows.get(i - 1));
      Version later = version(rows.get(i));
      if (earlier.id() == later.id()) {
        assertThat(later.from()).as(story()).isBetween(earlier.to(), markers ? earlier.to() : DAYS);
      }
    }
    for (Version old : frozen) {
      if (old.from() < model.reopened()) {
        boolean mayMove = old.to() >= model.reopened();
        assertThat(found)
            .as(story())
            .anyMatch(
                now ->
                    old.equals(
                        new Version(
                            now.id(),
                            now.region(),
                            now.colour(),
                            now.note(),
                            now.from(),
                            mayMove ? old.to() : now.to())));
      }
    }
  }

  private static Version version(Row row) {
    return new Version(
        (Integer) row.get("id"),
        (String) row.get("region"),
        (String) row.get("colour"),
        (String) row.get("note"),
        day(row.get("validfrom")),
        row.get("isactive").equals(true) ? DAYS : day(row.get("validto")));
  }

  private void run(String statement) {
    story.add(statement);
    assertThatCode(() -> lake.sql(statement)).as(story()).doesNotThrowAnyException();
  }

  private void refuse(String statement) {
    story.add(statement + " -- refused");
    assertThat(catchThrowable(() -> lake.sql(statement)))
        .as(story())
        .isInstanceOfSatisfying(
            VarveException.class,
            e -> assertThat(e.kind()).as(e + story()).isEqualTo(VarveException.Kind.DATA))
        .message()
        .containsPattern("frozen|rows that differ");
  }

  private String story() {
    return String.join(";\n", story);
  }

  private String pick(String... values) {
    return values[random.nextInt(values.length)];
  }

  private static List<Slot> sorted(Set<Slot> slots) {
    return slots.stream()
        .sorted(Comparator.comparing(Slot::day).thenComparing(Slot::region))
        .toList();
  }

  private static String isIn(Slot slot) {
    return "(region = '" + slot.region() + "' AND seen = " + date(slot.day()) + ")";
  }

  private static String date(int day) {
    return "DATE '" + START.plusDays(day) + "'";
  }

  private static int day(Object date) {
    return (int) ChronoUnit.DAYS.between(START, (LocalDate) date);
  }

  private static String text(String value) {
    return value == null ? "NULL" : "'" + value + "'";
  }
}
