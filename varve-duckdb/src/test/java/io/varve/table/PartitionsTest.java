package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.storage.LocalDisk;
import io.varve.table.format.TableProperties;
import io.varve.table.scan.ScanSize;
import io.varve.table.write.Layout;
import io.varve.table.write.Vacuum;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionsTest extends TableFixture {
  private static final List<Column> COLUMNS = columns("zone STRING, id BIGINT");

  private static ZSet<Row> row(String zone, long id) {
    return ZSet.of(Row.of(COLUMNS, zone, id), 1);
  }

  private void createPartitioned(String... properties) {
    create(COLUMNS, properties);
    commit(transaction -> transaction.partitionBy(List.of("ZONE")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void awkwardValuesSurviveWritingMaskingAndCheckpoints(boolean vectors) {
    createPartitioned(
        TableProperties.DELETION_VECTORS + "=" + vectors, "delta.checkpointInterval=2");
    ZSet<Row> kept = row(null, 1);
    ZSet<Row> removed = row(null, 2);
    for (String zone :
        List.of(
            "5% east",
            "../x", "a+b", "[*]", "NULL", "__HIVE_DEFAULT_PARTITION__", "湖".repeat(200))) {
      kept = kept.plus(row(zone, 1));
      removed = removed.plus(row(zone, 2));
    }
    apply(kept.plus(removed));
    apply(removed.negate());
    assertThat(rows()).isEqualTo(kept);
    assertThat(Vacuum.run(table, Optional.of(Duration.ZERO))).isEqualTo(vectors ? 0 : 8);
    assertThat(rows()).isEqualTo(kept);
  }

  @Test
  void filterOpensOnlyItsPartitions() {
    createPartitioned();
    apply(row("a", 1).plus(row("ab", 2)).plus(row("ab", 3)).plus(row(null, 4)));
    Expr zone = new Scope(COLUMNS, 0).ref("zone");
    assertThat(latest().size(zone.equalTo(Expr.of("ab"))))
        .extracting(ScanSize::files, ScanSize::rows)
        .containsExactly(1L, 2L);
    assertThat(latest().size(zone.equalTo(Expr.of("a")).not()).files()).isEqualTo(1);
    assertThat(latest().size(zone.matches(Expr.of("a")).not()).files()).isEqualTo(2);
    assertThat(rows(latest().scan(zone.isNull()))).isEqualTo(row(null, 4));
  }

  @Test
  void compactionCountsEachPartitionsFiles() {
    createPartitioned();
    for (int id = 0; id < 9; id++) {
      apply(row("busy", id).plus(row("zone " + id, id)));
    }
    assertThat(latest().size())
        .extracting(ScanSize::files, ScanSize::rows)
        .containsExactly(10L, 18L);
    assertThat(optimize()).isZero();
  }

  @Test
  void refusesValuesThatWouldNotComeBack() throws IOException {
    createPartitioned();
    assertRefused(() -> apply(row("", 1)), VarveException.Kind.DATA, "t.zone", "nullif");
    commit(transaction -> transaction.require(List.of("zone")));
    assertRefused(() -> apply(row(null, 1)), VarveException.Kind.DATA, "t.zone is NOT NULL");
    assertThat(new LocalDisk().list(table.folder()))
        .noneMatch(file -> file.name().contains("zone="));
    assertRefused(
        () -> commit(t -> t.partitionBy(List.of("zone", "id"))),
        VarveException.Kind.USAGE,
        "all its columns");
    assertRefused(
        () -> commit(t -> t.partitionBy(List.of("zoen"))),
        VarveException.Kind.USAGE,
        "no column zoen");
  }

  @Test
  void replacingTheSchemaForgetsWhatWasSaidOfTheOldOne() {
    createPartitioned("team=risk");
    commit(
        transaction -> {
          transaction.require(List.of("id"));
          transaction.comment("ID", "the key");
          transaction.describe("loans");
          transaction.removeProperty("team");
        });
    apply(row("a", 1));
    assertThat(latest().partitionColumns()).containsExactly("zone");
    assertThat(latest().requiredColumns()).containsExactly("id");
    assertThat(latest().comments()).isEqualTo(Map.of("id", "the key"));
    assertThat(latest().description()).contains("loans");
    assertThat(latest().properties()).doesNotContainKey("team");
    assertThatThrownBy(() -> commit(t -> t.replaceSchema(ID)))
        .hasMessageContaining("must be overwritten");

    commit(
        transaction -> {
          transaction.replaceSchema(ID);
          transaction.overwrite(session, Plan.empty(ID), Layout.plain());
        });
    assertThat(latest().partitionColumns()).isEmpty();
    assertThat(latest().requiredColumns()).isEmpty();
    assertThat(latest().comments()).isEmpty();
  }
}
