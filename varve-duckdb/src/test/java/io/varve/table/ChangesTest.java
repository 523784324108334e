package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.table.change.Changes;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.FileChange;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.write.Commit;
import io.varve.table.write.Layout;
import io.varve.table.write.Vacuum;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChangesTest extends TableFixture {
  private Changes.Available since(long version) {
    Changes changes = Changes.since(version, latest());
    assertThat(changes).isInstanceOf(Changes.Available.class);
    return (Changes.Available) changes;
  }

  private String whyNotSince(long version) {
    return ((Changes.Unavailable) Changes.since(version, latest())).reason();
  }

  private ZSet<Row> sum(Changes.Available changes) {
    return rows(changes.rows().positivePart()).minus(rows(changes.rows().negate().positivePart()));
  }

  private void overwrite(List<Column> columns, ZSet<Row> rows) {
    commit(
        transaction ->
            transaction.overwrite(session, weighted(columns, rows).positivePart(), Layout.plain()));
  }

  @Test
  void growingMaskGivesJustTheNewlyMaskedRows() {
    create(ID, TableProperties.DELETION_VECTORS + "=true");
    apply(ids(0, 100));
    apply(ids(0, 5).negate());
    apply(ids(5, 7).negate());

    assertThat(sum(since(2))).isEqualTo(ids(5, 7).negate());
    assertThat(since(2).rowsRead()).isEqualTo(2);
    assertThat(since(2).onlyAdds()).isFalse();
    assertThat(since(0).rowsRead()).isEqualTo(93);
    assertThat(since(0).onlyAdds()).isTrue();
    assertThat(sum((Changes.Available) Changes.between(latest(), table.at(1))))
        .isEqualTo(ids(0, 7));
  }

  @Test
  void compactionIsNoChangeEvenAfterVacuum() {
    create(ID);
    apply(ids(0, 2));
    apply(ids(2, 4));
    optimize();
    Vacuum.run(table, Optional.of(Duration.ZERO));
    commit(transaction -> transaction.setProperty("team", "risk"));
    assertThat(since(2).isEmpty()).isTrue();
    assertThat(since(4).isEmpty()).isTrue();

    apply(ids(4, 5));
    assertThat(sum(since(2))).isEqualTo(ids(4, 5));
    assertThat(whyNotSince(1)).contains("vacuumed");
    // The walk's files are gone, but the two ends can still be subtracted.
    assertThat(sum(since(0))).isEqualTo(ids(0, 5));
  }

  @Test
  void walkNeedsNoOlderEntryAndSubtractionNoneInBetween() throws IOException {
    create(ID, "delta.checkpointInterval=2");
    for (int id = 0; id < 6; id++) {
      apply(ids(id, id + 1));
    }
    for (long version : List.of(0, 1, 3)) {
      Files.delete(table.log().entry(version).toPath());
    }
    assertThat(sum(since(2))).isEqualTo(ids(2, 6));
    assertThat(whyNotSince(1)).contains("no version 1, only versions 2 to 6");
    assertRefused(
        () -> table.at(7), VarveException.Kind.USAGE, "no version 7, only versions 2 to 6");

    Files.writeString(table.log().checkpoint(2).toPath(), "never read");
    Files.writeString(table.log().checkpoint(4).toPath(), "never read");
    assertThat(sum(since(4))).isEqualTo(ids(4, 6));
  }

  @Test
  void damagedEntryIsNotTakenForAnEmptyOne() throws IOException {
    create(ID, "delta.checkpointInterval=2");
    apply(ids(0, 1));
    apply(ids(1, 2));
    Files.writeString(table.log().entry(1).toPath(), "{\"add\":{\"pa");
    assertRefused(() -> since(0), VarveException.Kind.DATA, "is not JSON");
  }

  @Test
  void replacedSchemaMayAddAndWidenColumns() {
    List<Column> narrow = columns("id INT, gone STRING");
    List<Column> wide = columns("s STRING, id BIGINT");
    create(narrow);
    apply(ZSet.of(Row.of(narrow, 1, "x"), 1));
    overwrite(wide, ZSet.of(Row.of(wide, "a", 1L), 1));
    assertThat(sum(since(1)))
        .isEqualTo(ZSet.of(Row.of(wide, "a", 1L), 1).minus(ZSet.of(Row.of(wide, null, 1L), 1)));
    assertThat(since(1).alteredColumns()).containsExactly("s", "id");

    List<Column> text = columns("id STRING");
    overwrite(text, ZSet.of(Row.of(text, "one"), 1));
    assertThat(whyNotSince(2)).contains("t.id changed from BIGINT to STRING");
  }

  @Test
  void oldFilesKeepTheirOwnPartitioning() {
    List<Column> columns = columns("a INT, b INT");
    ZSet<Row> row = ZSet.of(Row.of(columns, 1, 2), 1);
    create(columns);
    for (String key : List.of("a", "b")) {
      commit(
          transaction -> {
            transaction.partitionBy(List.of(key));
            transaction.overwrite(session, weighted(columns, row).positivePart(), Layout.plain());
          });
    }
    assertThat(rows(since(1).rows().negate().positivePart())).isEqualTo(row);
    assertThat(sum(since(1)).weights()).isEmpty();
  }

  @Test
  void removalWithoutPartitionValuesIsLookedUp() throws IOException {
    List<Column> columns = columns("a INT, b INT");
    create(columns);
    commit(transaction -> transaction.partitionBy(List.of("a")));
    apply(ZSet.of(Row.of(columns, 1, 2), 1));
    String uri = latest().files().get(0).uri();
    commitEdited(entry -> "{\"remove\":{\"path\":\"" + uri + "\",\"dataChange\":true}}");
    assertThat(sum(since(2))).isEqualTo(ZSet.of(Row.of(columns, 1, 2), -1));
  }

  @Test
  void droppedColumnIsNotTheOneAddedUnderItsName() throws IOException {
    List<Column> columns = columns("id BIGINT, c STRING");
    create(ID);
    commitEdited(
        entry ->
            entry
                .replace(
                    "\"minReaderVersion\":1,\"minWriterVersion\":2",
                    "\"minReaderVersion\":2,\"minWriterVersion\":5")
                .replace(
                    "\"configuration\":{",
                    "\"configuration\":{\"" + ColumnMapping.MODE + "\":\"name\","));
    overwrite(columns, ZSet.of(Row.of(columns, 1L, "old"), 1));
    Metadata first = latest().metadata();
    publish(first.withColumns(ID, "t"));
    commit(transaction -> transaction.addColumns(columns));
    assertThat(rows()).isEqualTo(ZSet.of(Row.of(columns, 1L, null), 1));
    assertThat(since(2).isEmpty()).isTrue();
    assertThat(since(2).alteredColumns()).containsExactly("c");

    // As a RESTORE does: the same file, and the first column c again.
    publish(first);
    assertThat(since(2).isEmpty()).isTrue();
    assertThat(since(2).alteredColumns()).isEmpty();
    assertThat(sum(since(3))).isEqualTo(rows().minus(ZSet.of(Row.of(columns, 1L, null), 1)));
  }

  private void publish(Metadata metadata) {
    new Commit(table, table.latest(), listener)
        .publish("ALTER", metadata, new FileChange(List.of(), List.of()), List.of(), false);
  }

  @Test
  void tableMadeAgainHasNoChanges() {
    create(ID);
    TableVersion old = latest();
    table.drop();
    create(ID);
    assertThat(Changes.between(old, latest()))
        .isEqualTo(new Changes.Unavailable("t was dropped and made again"));
  }
}
