package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Row;
import io.varve.conformance.SparkDml.Kind;
import io.varve.conformance.SparkDml.Note;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import io.varve.zset.ZSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever Spark does to a table, one version plus our change is the other. */
@Tag("long")
class SparkChangesTest extends TableFixture {
  private static final long SEED = Long.getLong("varve.seed", 1);

  /** A version as Spark reads it. */
  private record Seen(TableVersion version, List<Note> notes, ZSet<Row> rows) {
    ZSet<Row> inColumnsOf(Seen other) {
      List<Integer> identities = notes.stream().map(Note::identity).toList();
      return rows.map(
          row -> {
            List<Object> values = new ArrayList<>(row.values().subList(0, 3));
            for (Note note : other.notes) {
              int position = identities.indexOf(note.identity());
              values.add(position < 0 ? null : row.get(3 + position));
            }
            return Row.of(other.version.columns(), values.toArray());
          });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITIONED BY (zone) TBLPROPERTIES (delta.columnMapping.mode = 'name')",
        "TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointPolicy = 'v2', delta.checkpointInterval = 4)"
      })
  void changesAddUpBetweenAnyTwoVersions(String clauses) {
    Random random = new Random(SEED + clauses.length());
    List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
    if (!clauses.contains("columnMapping")) {
      kinds.removeAll(List.of(Kind.RENAME_COLUMN, Kind.DROP_COLUMN));
    }
    Collections.shuffle(kinds, random);
    kinds.add(0, Kind.INSERT);

    SparkDml dml = new SparkDml(random);
    spark("CREATE TABLE $t (" + SparkDml.COLUMNS + ") USING delta " + clauses);
    List<Seen> versions =
        new ArrayList<>(List.of(new Seen(latest(), dml.reached(0), ZSet.fromBag(List.<Row>of()))));
    for (Kind kind : kinds) {
      spark(dml.next(kind));
      versions.add(
          new Seen(latest(), dml.reached(latest().version()), Spark.read(table.folder().toPath())));
    }

    for (Seen to : versions) {
      assertThat(rows(to.version.scan())).isEqualTo(to.rows);
      for (Seen from : versions) {
        Changes changes =
            random.nextBoolean()
                ? Changes.between(from.version, to.version)
                : Changes.since(from.version.version(), to.version);
        assertThat(from.inColumnsOf(to).plus(sum(changes)))
            .as(
                "seed %s, %s, from %s to %s",
                SEED, kinds, from.version.version(), to.version.version())
            .isEqualTo(to.rows);
      }
    }
  }
}
