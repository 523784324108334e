package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.storage.Storage;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.TableProperties;
import io.varve.table.log.State;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import io.varve.table.write.Vacuum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaintenanceTest extends TableFixture {
  private static final Optional<Duration> NOTHING = Optional.of(Duration.ZERO);

  private void keepState(long id) {
    commit(
        transaction ->
            transaction.setState(
                new State(
                    "",
                    transaction
                        .writeState(session, weighted(ID, ids(id, id + 1)).positivePart())
                        .paths())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta.appendOnly=true", "delta.enableChangeDataFeed=true"})
  void optimizeChangesNoData(String property) throws IOException {
    create(ID, property);
    apply(ids(0, 2));
    apply(ids(2, 4));
    assertThat(optimize()).isEqualTo(2);
    assertThat(Files.readString(table.log().entry(3).toPath()))
        .contains("\"dataChange\":false")
        .doesNotContain("\"dataChange\":true");
    assertThat(rows()).isEqualTo(ids(0, 4));
    assertThat(optimize()).isZero();
  }

  @Test
  void optimizePurgesVectorsAndKeepsOthersChangesVisible() throws IOException {
    create(ID, TableProperties.DELETION_VECTORS + "=true");
    apply(ids(20, 21));
    String uri = latest().files().get(0).uri();
    apply(ids(0, 10));
    apply(ids(0, 1).negate());
    commitEdited(entry -> "{\"remove\":{\"path\":\"" + uri + "\",\"dataChange\":true}}");

    assertThat(optimize()).isEqualTo(1);
    assertThat(latest().files()).singleElement().matches(file -> file.vector().isEmpty());
    assertThat(rows()).isEqualTo(ids(1, 10));
    assertThat(ForeignWrites.changedRows(latest())).isTrue();
  }

  @Test
  void vacuumDeletesOnlyWhatNoRetainedVersionNames() throws IOException {
    create(ID, TableProperties.DELETION_VECTORS + "=true");
    apply(ids(20, 21));
    apply(ids(0, 10));
    keepState(1);
    apply(ids(0, 1).plus(ids(20, 21)).negate());
    apply(ids(1, 2).negate());
    keepState(2);
    DeltaTable outer = table;
    table = DeltaTable.at(Location.of(outer.folder().toPath().resolve("inner")));
    create(ID);
    apply(ids(0, 1));
    Path staged = outer.files().stateFolder().toPath().resolve("staging-killed/part.parquet");
    Files.createDirectories(staged.getParent());
    Files.writeString(staged, "");
    Path readme = Files.writeString(outer.folder().toPath().resolve("README.txt"), "");

    assertThat(Vacuum.run(outer, Optional.empty())).isZero();
    // One each of data, deletion vector, manifest, state and staging.
    assertThat(Vacuum.run(outer, NOTHING)).isEqualTo(5);
    assertThat(readme).exists();
    assertThat(rows()).isEqualTo(ids(0, 1));
    table = outer;
    assertThat(rows()).isEqualTo(ids(2, 10));
    assertThat(rows(Plan.Scan.of(latest().state().files(), ID))).isEqualTo(ids(2, 3));
    assertRefused(() -> table.at(4).scan(), VarveException.Kind.DATA, "version 4 of t", "vacuumed");
    assertRefused(table::drop, VarveException.Kind.USAGE, "holds the table inner");
  }

  @Test
  void retentionCountsFromRemovalAndNotFromWriting() throws IOException {
    create(ID, "delta.deletedFileRetentionDuration=interval 1 hour");
    apply(ids(0, 1));
    apply(ids(1, 2).minus(ids(0, 1)));
    keepState(1);
    for (long version = 0; version <= 3; version++) {
      Path entry = table.log().entry(version).toPath();
      Files.writeString(
          entry, Files.readString(entry).replaceFirst("\"timestamp\":\\d+", "\"timestamp\":1"));
    }
    keepState(2);
    apply(ids(1, 2).negate());
    for (Path file : contents(table.folder().toPath())) {
      Files.setLastModifiedTime(
          table.folder().toPath().resolve(file), java.nio.file.attribute.FileTime.fromMillis(1));
    }

    assertThat(Vacuum.run(table, Optional.empty())).isEqualTo(1);
    assertThat(rows(table.at(3).scan())).isEqualTo(ids(1, 2));
    assertThat(table.at(3).state().files()).singleElement().matches(Storage::exists);
  }

  @Test
  void dropLeavesNothing() throws IOException {
    create(ID);
    apply(ids(0, 1));
    table.drop();
    assertThat(table.folder().toPath()).doesNotExist();
    assertThat(contents(lake)).isEmpty();
  }

  @Test
  void secondWriteLeavesNoOrphan() {
    try (Transaction transaction = Transaction.create(table, ID, listener)) {
      transaction.apply(session, weighted(ID, ids(0, 3)), Layout.plain());
      transaction.apply(session, weighted(ID, ids(0, 1).negate()), Layout.plain());
      transaction.commit("CREATE TABLE");
    }
    assertThat(Vacuum.run(table, NOTHING)).isZero();
    assertThat(rows()).isEqualTo(ids(1, 3));
  }

  @Test
  void theTableKeepsItsSortOrderForLaterWritersAndOptimize() {
    create(ID);
    apply(ids(10, 20), new Layout(List.of(), List.of("id"), Optional.empty()));
    apply(ids(20, 30).plus(ids(0, 10)));

    assertThat(optimize()).isEqualTo(2);

    assertThat(session.query(latest().scan()).toList())
        .map(row -> row.get(0))
        .isEqualTo(LongStream.range(0, 30).boxed().toList());
    commit(
        transaction -> {
          transaction.replaceSchema(ID);
          transaction.overwrite(session, Plan.empty(ID), Layout.plain());
        });
    assertThat(latest().metadata().sortOrder()).isEmpty();
  }
}
