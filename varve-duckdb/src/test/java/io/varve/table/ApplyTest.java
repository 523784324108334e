package io.varve.table;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Row;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.table.format.DataFile;
import io.varve.table.format.TableProperties;
import io.varve.table.scan.RowPositions;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyTest extends TableFixture {
  private static final String VECTORS = TableProperties.DELETION_VECTORS;
  private static final List<Column> HISTORY = columns("id BIGINT, validto DATE, open BOOLEAN");
  private static final Layout VERSIONS =
      new Layout(List.of("id", "validto"), List.of("id"), Optional.of("open"));

  private static Row open(long id) {
    return Row.of(HISTORY, id, null, true);
  }

  private static ZSet<Row> closing(long id) {
    return ZSet.of(Row.of(HISTORY, id, LocalDate.EPOCH, false), 1).minus(ZSet.of(open(id), 1));
  }

  private List<DataFile> files() {
    return latest().files();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void refusesToRemoveMoreCopiesThanThereAre(boolean keyed) throws IOException {
    create(ID);
    apply(ids(0, 3));
    Layout layout = new Layout(keyed ? List.of("id") : List.of(), List.of(), Optional.empty());
    Set<Path> before = contents(lake);

    assertRefused(() -> apply(ids(2, 4).negate(), layout), DATA, "removes the row (id = 3) from t");
    assertRefused(() -> apply(ids(9, 10).negate(), layout), DATA, "(id = 9)");
    assertRefused(() -> apply(ZSet.of(Row.of(ID, 1L), -2), layout), DATA, "(id = 1)", "by 1");
    assertThat(contents(lake)).isEqualTo(before);
  }

  @Test
  void masksThenRewritesThenDropsAFile() {
    create(ID, VECTORS + "=true");
    apply(ids(0, 10));
    String first = files().get(0).uri();

    apply(ids(0, 2).negate());
    apply(ids(2, 5).negate());
    assertThat(files()).extracting(DataFile::uri).containsExactly(first);
    assertThat(files().get(0).maskedRows()).isEqualTo(5);
    assertThat(files().get(0).statistics().toJson())
        .contains("\"numRecords\":10", "\"tightBounds\":false");

    apply(ids(5, 8).negate());
    assertThat(files()).extracting(DataFile::maskedRows).containsExactly(0L);
    assertThat(rows()).isEqualTo(ids(8, 10));

    apply(ids(8, 10).negate());
    assertThat(files()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void neverOpensColdFilesToRemoveHotRows(boolean vectors) throws IOException {
    create(HISTORY, VECTORS + "=" + vectors);
    apply(ZSet.fromBag(LongStream.range(0, 20).mapToObj(ApplyTest::open).toList()), VERSIONS);
    Expr isOpen = new Scope(HISTORY, 0).ref("open");
    for (long id : new long[] {0, 19, 5, 6, 7, 8, 9, 10, 11, 12}) {
      apply(closing(id), VERSIONS);
      Plan.Filter closed = (Plan.Filter) latest().scan(isOpen.not());
      for (ScanFile file : ((Plan.Scan) closed.input()).files()) {
        Files.writeString(file.path().toPath(), "unreadable");
      }
    }
    assertThat(session.count(latest().scan(isOpen))).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void replacesRowsAtTheirPlaces(boolean vectors) {
    create(ID, VECTORS + "=" + vectors);
    apply(ids(0, 10));
    apply(ids(10, 20));
    apply(ids(20, 30));
    apply(ids(11, 12).negate());
    Expr id = new Scope(ID, 0).ref("id");
    RowPositions places =
        new RowPositions(
            latest().located(Expr.of(10).atMost(id).and(id.lessThan(Expr.of(23)))), 12);
    Plan added = weighted(ID, ids(40, 42)).positivePart();

    try (Transaction transaction = begin()) {
      assertThat(transaction.replace(session, places, Plan.empty(ID), added, 2, Layout.plain()))
          .isEqualTo(new RowCounts(2, 12));
      assertThatIllegalStateException()
          .isThrownBy(
              () -> transaction.replace(session, places, Plan.empty(ID), added, 2, Layout.plain()));
      transaction.commit("WRITE");
    }

    assertThat(rows()).isEqualTo(ids(0, 10).plus(ids(23, 30)).plus(ids(40, 42)));
  }

  @Test
  void refusesPlacesThatDoNotComeToTheirCount() {
    create(ID);
    apply(ids(0, 3));
    RowPositions places = new RowPositions(latest().located(Expr.of(true)), 2);

    try (Transaction transaction = begin()) {
      assertThatThrownBy(
              () ->
                  transaction.replace(
                      session, places, Plan.empty(ID), Plan.empty(ID), 0, Layout.plain()))
          .hasMessageContaining("removes 2 rows from t, but 3 rows match");
    }
  }

  @Test
  void fileCountStaysBoundedAndColdRowsStayApart() {
    create(HISTORY, VECTORS + "=true");
    try (Transaction transaction = begin()) {
      for (long id = 0; id < 50; id++) {
        ZSet<Row> change = ZSet.fromBag(List.of(open(id), open(id + 1000)));
        transaction.apply(
            session, weighted(HISTORY, id == 0 ? change : change.plus(closing(id - 1))), VERSIONS);
      }
      transaction.commit("WRITE");
    }
    Map<Object, Integer> filesByKind = new HashMap<>();
    for (DataFile file : files()) {
      Plan kinds =
          Plan.Scan.of(List.of(table.files().resolve(file.uri())), HISTORY)
              .groupBy(List.of("open"));
      List<Row> found = session.query(kinds).toList();
      assertThat(found).hasSize(1);
      filesByKind.merge(found.get(0).get(0), 1, Integer::sum);
    }
    assertThat(filesByKind.get(true)).isLessThanOrEqualTo(8);
    assertThat(filesByKind.get(false)).isEqualTo(1 + 49 - 33);
    assertThat(session.count(latest().scan())).isEqualTo(100);
  }

  @Test
  void compactionLeavesHigherTiersAlone() {
    create(ID);
    apply(ids(0, 5000));
    String big = files().get(0).uri();
    for (long id = 5000; id < 5009; id++) {
      apply(ids(id, id + 1));
    }
    assertThat(files()).hasSize(2).extracting(DataFile::uri).contains(big);
  }

  @ParameterizedTest
  @CsvSource({"99999, false", "100000, true"})
  void firstRowsDecideOnDeletionVectorsForGood(int rows, boolean on) {
    create(ID);
    apply(ZSet.empty());
    assertThat(latest().properties()).doesNotContainKey(VECTORS);

    apply(ZSet.of(Row.of(ID, 1L), rows));
    assertThat(latest().metadata().protocol().reader()).isEqualTo(on ? 3 : 1);
    try (Transaction transaction = begin()) {
      Plan others = weighted(ID, ZSet.of(Row.of(ID, 2L), on ? 1 : 200_000)).positivePart();
      assertThat(transaction.overwrite(session, others, Layout.plain()).rowsRemoved())
          .isEqualTo(rows);
      transaction.commit("WRITE");
    }
    assertThat(latest().properties()).containsEntry(VECTORS, String.valueOf(on));
    assertThat(notes)
        .hasSize(on ? 1 : 0)
        .allMatch(note -> note.contains("--deletion-vectors false"));
  }

  @Test
  void addedColumnsAreNullInOldRows() {
    create(ID, VECTORS + "=true");
    apply(ids(0, 2));
    List<Column> wider = columns("at TIMESTAMP_NTZ, id BIGINT");
    try (Transaction transaction = begin()) {
      transaction.addColumns(wider);
      transaction.apply(
          session, weighted(wider, ZSet.of(Row.of(wider, null, 0L), -1)), Layout.plain());
      transaction.commit("WRITE");
    }
    assertThat(latest().columns()).isEqualTo(wider);
    assertThat(rows()).isEqualTo(ZSet.of(Row.of(wider, null, 1L), 1));
    assertThat(latest().metadata().protocol().readerFeatures()).contains("timestampNtz");
  }

  @Test
  void overwriteChangesTypesAndSeparatesColdRows() {
    create(columns("id STRING"));
    ZSet<Row> rows = ZSet.fromBag(List.of(open(1), open(2))).plus(closing(1));
    try (Transaction transaction = begin()) {
      transaction.overwrite(session, weighted(HISTORY, rows).positivePart(), VERSIONS);
      transaction.commit("WRITE");
    }
    assertThat(latest().columns()).isEqualTo(HISTORY);
    assertThat(rows()).isEqualTo(rows);
    assertThat(files()).hasSize(2);
  }
}
