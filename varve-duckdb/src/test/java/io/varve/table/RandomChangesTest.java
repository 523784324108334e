package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.plan.Weighted;
import io.varve.table.format.TableProperties;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import io.varve.zset.ZSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After any changes, a table is their sum. Domains are tiny, so that rows and keys collide. */
class RandomChangesTest extends TableFixture {
  private static final List<Column> COLUMNS =
      columns("k INT, s STRING, d DOUBLE, t TIMESTAMP, open BOOLEAN");
  private static final Object[][] DOMAINS = {
    {null, 1, 2, 3, 4, 5},
    {null, "", "x".repeat(300) + "b"},
    {null, 0.0, -0.0, Double.NaN},
    {
      null,
      Instant.parse("0001-01-01T00:00:00.000001Z"),
      Instant.parse("2026-01-31T09:00:00.000999Z")
    },
    {null, true, false}
  };

  @ParameterizedTest(name = "seed {0}, deletion vectors {1}, unique key {2}")
  @CsvSource({
    "1, true, true", "2, true, false", "3, false, true", "4, false, false",
    "5, true, true", "6, true, false", "7, false, true", "8, false, false"
  })
  void tableIsTheSumOfItsChanges(long seed, boolean vectors, boolean keyed) {
    Random random = new Random(seed);
    Layout layout =
        new Layout(
            keyed ? List.of("k", "d") : List.of(),
            List.of("k"),
            seed > 4 ? Optional.of("open") : Optional.empty());
    create(COLUMNS, TableProperties.DELETION_VECTORS + "=" + vectors);
    List<ZSet<Row>> versions = new ArrayList<>(List.of(ZSet.empty()));
    boolean masked = false;

    for (int version = 1; version <= 14; version++) {
      ZSet<Row> model = versions.get(version - 1);
      try (Transaction transaction = begin()) {
        for (int step = random.nextInt(2); step < 2; step++) {
          ZSet<Row> next = next(model, keyed, random);
          // Unconsolidated: the rows that stay are on both sides.
          Weighted change = weighted(COLUMNS, next).minus(weighted(COLUMNS, model));
          assertThat(transaction.apply(session, change, layout))
              .isEqualTo(totals(next.minus(model)));
          model = next;
        }
        assertThat(transaction.commit("WRITE")).isEqualTo(version);
      }
      versions.add(model);
      assertThat(rows()).isEqualTo(model);
      masked |= latest().files().stream().anyMatch(file -> file.vector().isPresent());
    }

    assertThat(masked).isEqualTo(vectors);
    assertThat(warnings).isEmpty();
    for (int version : new int[] {0, 5, 10, 11}) {
      assertThat(rows(table.at(version).scan())).isEqualTo(versions.get(version));
    }
  }

  private static ZSet<Row> next(ZSet<Row> rows, boolean keyed, Random random) {
    List<Row> bag = new ArrayList<>(rows.toBag());
    bag.sort(Comparator.comparing(Row::toString));
    double share = random.nextInt(8) == 0 ? 0.9 : 0.2;
    bag.removeIf(row -> random.nextDouble() < share);
    for (int i = random.nextInt(12); i > 0; i--) {
      Row row = Row.of(COLUMNS, Stream.of(DOMAINS).map(d -> d[random.nextInt(d.length)]).toArray());
      if (keyed) {
        bag.removeIf(
            old ->
                Objects.equals(old.get("k"), row.get("k"))
                    && Objects.equals(old.get("d"), row.get("d")));
      }
      bag.addAll(Collections.nCopies(keyed ? 1 : 1 + random.nextInt(3), row));
    }
    return ZSet.fromBag(bag);
  }

  private static RowCounts totals(ZSet<Row> change) {
    Collection<Long> weights = change.weights().values();
    return new RowCounts(
        weights.stream().mapToLong(w -> Math.max(w, 0)).sum(),
        weights.stream().mapToLong(w -> Math.max(-w, 0)).sum());
  }
}
