package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.change.Changes;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.TableProperties;
import io.varve.table.log.State;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** We read and continue what Spark writes. */
class SparkWritesTest extends TableFixture {
  private static final List<Column> ID = columns("id BIGINT");

  private static List<Row> ids(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> Row.of(ID, id)).toList();
  }

  @Test
  void maintenanceIsNoChangeButADeleteIs() {
    create(ID, Map.of(TableProperties.DELETION_VECTORS, "true"));
    change(ids(0, 10), List.of());
    commit(transaction -> transaction.setState(new State("kept", List.of())));
    change(ids(10, 20), ids(0, 1));

    spark("OPTIMIZE $t");
    long optimized = latest().version();
    spark("ALTER TABLE $t SET TBLPROPERTIES (team = 'risk')");
    assertThat(((Plan.Scan) latest().scan()).files()).hasSize(1);
    assertThat(ForeignWrites.changedRows(latest())).isFalse();

    spark("DELETE FROM $t WHERE id = 1");
    assertThat(rows(latest().scan())).isEqualTo(ZSet.fromBag(ids(2, 20)));
    assertThat(ForeignWrites.changedRows(latest())).isTrue();
    long deleted = latest().version();

    spark("RESTORE $t TO VERSION AS OF " + optimized);
    assertThat(ForeignWrites.changedRows(latest())).isFalse();
    assertThat(latest().state().document()).isEqualTo("kept");

    spark("RESTORE $t TO VERSION AS OF 1");
    assertThat(ForeignWrites.changedRows(latest())).isFalse();
    assertThat(latest().state()).isEqualTo(State.empty());

    spark("RESTORE $t TO VERSION AS OF " + deleted);
    assertThat(ForeignWrites.changedRows(latest())).isTrue();

    change(ids(20, 21), ids(2, 3));
    assertThat(ForeignWrites.changedRows(latest())).isFalse();
    assertThat(latest().properties()).containsEntry("team", "risk");
    assertBothRead(ids(3, 21));
  }

  @Test
  void continuesSparksOwnTableFromItsCheckpoint() throws IOException {
    spark(
        "CREATE TABLE $t (id BIGINT NOT NULL COMMENT 'the key', at TIMESTAMP) USING delta"
            + " TBLPROPERTIES (delta.checkpointInterval = 1)");
    spark(
        "INSERT INTO $t SELECT id, TIMESTAMP '2026-01-31 09:00:00.000999' FROM range(0, 2, 1, 1)");
    Files.delete(table.folder().toPath().resolve("_delta_log/%020d.json".formatted(0)));
    List<Column> columns = latest().columns();
    Instant at = Instant.parse("2026-01-31T09:00:00.000999Z");
    assertThat(ForeignWrites.changedRows(latest())).isTrue();

    change(List.of(Row.of(columns, 2L, null)), List.of(Row.of(columns, 0L, at)));
    assertBothRead(List.of(Row.of(columns, 1L, at), Row.of(columns, 2L, null)));
    assertThat(spark("DESCRIBE $t").get(0).get("comment")).isEqualTo("the key");
  }

  @Test
  void takesSparksChangeFromItsFeedWithoutTheOldFiles() throws IOException {
    spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT id FROM range(0, 10, 1, 1)");
    Path old = ((Plan.Scan) latest().scan()).files().get(0).path().toPath();
    spark("UPDATE $t SET id = 20 WHERE id = 3");
    Files.delete(old);
    Weighted change = ((Changes.Available) Changes.since(0, latest())).rows();
    assertThat(rows(change.positivePart())).isEqualTo(ZSet.fromBag(ids(20, 21)));
    assertThat(rows(change.negate().positivePart())).isEqualTo(ZSet.fromBag(ids(3, 4)));
  }
}
