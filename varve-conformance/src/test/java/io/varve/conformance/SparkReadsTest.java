package io.varve.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Types;
import io.varve.table.DeltaTable;
import io.varve.table.format.TableProperties;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads what we write. */
class SparkReadsTest extends TableFixture {
  private static final List<Column> EVERY_TYPE =
      columns(
          "bool BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE,"
              + " small DECIMAL(5,2), wide DECIMAL(38,9), s STRING, bin BINARY, day DATE,"
              + " ts TIMESTAMP, ntz TIMESTAMP_NTZ, list ARRAY<DATE>, dict MAP<STRING, INT>,"
              + " rec STRUCT<x: DOUBLE>");
  private static final List<Column> RECORD = columns("x DOUBLE");
  private static final Row NULLS = Row.of(EVERY_TYPE, new Object[EVERY_TYPE.size()]);
  private static final Row LOW =
      Row.of(
          EVERY_TYPE,
          false,
          Byte.MIN_VALUE,
          Short.MIN_VALUE,
          Integer.MIN_VALUE,
          Long.MIN_VALUE,
          -0.1f,
          -0.0,
          new BigDecimal("-999.99"),
          new BigDecimal("0.000000001"),
          "",
          Bytes.of(new byte[0]),
          LocalDate.of(1, 1, 1),
          Instant.parse("1969-12-31T23:59:59.999999Z"),
          LocalDateTime.parse("1582-10-10T00:00:00.000001"),
          List.of(),
          Map.of(),
          Row.of(RECORD, (Object) null));
  private static final Row HIGH =
      Row.of(
          EVERY_TYPE,
          true,
          Byte.MAX_VALUE,
          Short.MAX_VALUE,
          Integer.MAX_VALUE,
          Long.MAX_VALUE,
          Float.POSITIVE_INFINITY,
          Double.NaN,
          new BigDecimal("999.99"),
          new BigDecimal("9".repeat(29) + ".999999999"),
          "é😀".repeat(35) + "z",
          Bytes.of(new byte[] {0, -1}),
          LocalDate.of(9999, 12, 31),
          Instant.parse("9999-12-31T23:59:59.999999Z"),
          LocalDateTime.parse("2026-03-29T02:30:00.000999"),
          Arrays.asList(LocalDate.EPOCH, null),
          Map.of("k", 1),
          Row.of(RECORD, 1.5));
  private static final List<Column> ID = columns("id BIGINT");

  private static List<Row> ids(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> Row.of(ID, id)).toList();
  }

  @ParameterizedTest(name = "deletion vectors {0}")
  @ValueSource(strings = {"true", "false"})
  void everyTypeBeforeAndAfterACheckpoint(String vectors) throws IOException {
    create(
        EVERY_TYPE,
        Map.of(TableProperties.DELETION_VECTORS, vectors, "delta.checkpointInterval", "3"));
    change(List.of(LOW, LOW, HIGH, HIGH, NULLS, NULLS), List.of());
    change(List.of(), List.of(LOW, NULLS));
    assertBothRead(List.of(LOW, HIGH, HIGH, NULLS));
    assertThat(spark("SELECT * FROM $t LIMIT 1").get(0).columns()).isEqualTo(EVERY_TYPE);

    change(List.of(LOW), List.of(HIGH));
    for (int version = 0; version < 3; version++) {
      Files.delete(table.folder().toPath().resolve("_delta_log/%020d.json".formatted(version)));
    }
    // Under another name, so that Spark cannot use what it remembers of the log.
    table =
        DeltaTable.at(
            Location.of(
                Files.move(
                    table.folder().toPath(), table.folder().toPath().resolveSibling("moved"))));
    assertBothRead(List.of(LOW, LOW, HIGH, NULLS));
    assertThat(spark("SELECT count(*) FROM $t").get(0).get(0)).isEqualTo(4L);
  }

  @Test
  void skipsFilesByOurStatisticsAndLosesNoRow() throws IOException {
    create(EVERY_TYPE, Map.of("delta.checkpointInterval", "3"));
    change(List.of(NULLS), List.of());
    List<ScanFile> onlyNulls = ((Plan.Scan) latest().scan()).files();
    change(List.of(HIGH), List.of());
    change(List.of(LOW), List.of());
    assertThat(spark("SELECT * FROM $t WHERE s IS NULL AND day IS NULL")).containsExactly(NULLS);

    Files.writeString(onlyNulls.get(0).path().toPath(), "unreadable");
    assertThat(spark("SELECT * FROM $t WHERE " + equalTo(HIGH))).containsExactly(HIGH);
    assertThat(spark("SELECT * FROM $t WHERE " + equalTo(LOW))).containsExactly(LOW);

    for (ScanFile file : ((Plan.Scan) latest().scan()).files()) {
      Files.writeString(file.path().toPath(), "unreadable");
    }
    assertThat(
            spark(
                "SELECT * FROM $t WHERE i32 = 0 OR small = 1 OR wide = 1 OR s = 'a' OR day = DATE '2026-01-31'"
                    + " OR ts = TIMESTAMP '2026-01-31' AND i8 = 0 OR ntz = TIMESTAMP_NTZ '2026-03-29 02:30:01'"))
        .isEmpty();
  }

  /** One wrong bound would skip the row's file. One missing bound would stop all skipping. */
  private static String equalTo(Row row) {
    return IntStream.range(0, EVERY_TYPE.size())
        .filter(i -> !Types.isNested(EVERY_TYPE.get(i).type()) && !(row.get(i) instanceof Bytes))
        .filter(i -> !(row.get(i) instanceof Number n) || Double.isFinite(n.doubleValue()))
        .mapToObj(
            i ->
                "%s = CAST('%s' AS %s)"
                    .formatted(EVERY_TYPE.get(i).name(), row.text(i), EVERY_TYPE.get(i).type()))
        .collect(joining(" AND "));
  }

  @Test
  void changeFeedIsExactAndMaskedExtremesAreGone() {
    create(ID, Map.of(TableProperties.CHANGE_FEED, "true"));
    change(ids(0, 10), List.of());
    change(ids(10, 11), ids(0, 1));
    change(List.of(), ids(1, 9));
    assertThat(spark("SELECT min(id) FROM $t")).isEqualTo(ids(9, 10));
    change(List.of(), ids(9, 10));

    List<Row> feed =
        Spark.rows(
            Spark.session()
                .read()
                .format("delta")
                .option("readChangeFeed", true)
                .option("startingVersion", 2)
                .load(table.folder().toPath().toString())
                .selectExpr("concat(_commit_version, _change_type, id)"));
    assertThat(feed.stream().map(row -> row.text(0)))
        .containsExactlyInAnyOrder(
            "2insert10",
            "2delete0",
            "3delete1",
            "3delete2",
            "3delete3",
            "3delete4",
            "3delete5",
            "3delete6",
            "3delete7",
            "3delete8",
            "4delete9");
  }

  @Test
  void newColumnWithoutColumnMapping() {
    create(ID, Map.of());
    change(ids(0, 1), List.of());
    List<Column> wider = columns("s STRING, id BIGINT");
    commit(transaction -> transaction.addColumns(wider));
    change(List.of(Row.of(wider, "a", 1L)), List.of());

    assertBothRead(List.of(Row.of(wider, null, 0L), Row.of(wider, "a", 1L)));
    assertThat(spark("SELECT id FROM $t WHERE s IS NULL")).isEqualTo(ids(0, 1));
  }
}
