package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.table.change.Changes;
import io.varve.table.write.Layout;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Spark and Varve agree on where a table keeps its values. */
class SparkLayoutsTest extends TableFixture {
  @Test
  void bothReadAndWritePartitionsOfEveryType() {
    spark(
        "CREATE TABLE $t (S STRING, b BOOLEAN, t TINYINT, h SMALLINT, n INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(20,9),"
            + " x BINARY, day DATE, at TIMESTAMP, ntz TIMESTAMP_NTZ, id INT) USING delta"
            + " PARTITIONED BY (ntz, S, b, t, h, n, l, f, d, m, x, day, at)");
    spark(
        "INSERT INTO $t VALUES ('5% a/b=c+é*', true, -1, 2, 3, 9007199254740993, 0.7, double('NaN'), 0.000000001, X'610162',"
            + " DATE '0001-01-01', TIMESTAMP '2026-01-31 09:00:00.000999', TIMESTAMP_NTZ '1969-12-31 23:59:59.5', 1),"
            + " ('NULL', false, 0, 0, 0, 0, float('-inf'), 1e300, -5, X'20', DATE '9999-12-31', TIMESTAMP '2026-01-31', TIMESTAMP_NTZ '2026-01-31', 2),"
            + (" (" + "NULL, ".repeat(13) + "3)"));
    List<Row> rows = spark("SELECT * FROM $t");
    assertThat(rows(latest().scan())).isEqualTo(ZSet.fromBag(rows));
    assertThat(latest().partitionColumns()).startsWith("ntz", "S");

    change(rows, List.of());
    commit(transaction -> assertThat(transaction.optimize(session, Layout.plain())).isEqualTo(6));
    assertThat(latest().size().files()).isEqualTo(3);
    assertBothRead(Stream.concat(rows.stream(), rows.stream()).toList());
  }

  @Test
  void bothFollowNestedColumnsByTheirIds() {
    spark(
        "CREATE TABLE $t (`the id` INT, s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<x: FLOAT>>, m MAP<STRING, STRUCT<y: DATE>>) USING delta"
            + " TBLPROPERTIES (delta.columnMapping.mode = 'id', delta.enableTypeWidening = true, delta.enableInCommitTimestamps = true,"
            + " delta.enableChangeDataFeed = true, delta.enableDeletionVectors = true, delta.checkpointInterval = 3)");
    spark(
        "INSERT INTO $t SELECT id, if(id = 0, NULL, named_struct('a', id, 'b', 'old')), array(named_struct('x', 0.7), NULL),"
            + " map('k', named_struct('y', DATE '2026-01-31')) FROM range(0, 3, 1, 1)");
    spark("ALTER TABLE $t DROP COLUMN s.b");
    spark("ALTER TABLE $t RENAME COLUMN s.a TO b");
    spark("ALTER TABLE $t ADD COLUMNS (s.a STRING FIRST, l.element.z INT)");
    spark("ALTER TABLE $t ALTER COLUMN s.b TYPE DECIMAL(12,2)");
    List<Row> rows = spark("SELECT * FROM $t ORDER BY 1");
    assertThat(rows(latest().scan())).isEqualTo(ZSet.fromBag(rows));
    assertThat(Changes.since(1, latest()))
        .isInstanceOfSatisfying(
            Changes.Available.class,
            changes -> {
              assertThat(changes.isEmpty()).isTrue();
              assertThat(changes.alteredColumns()).containsExactly("s", "l");
            });

    change(rows.subList(1, 2), rows.subList(0, 1));
    commit(transaction -> assertThat(transaction.optimize(session, Layout.plain())).isEqualTo(2));
    assertBothRead(List.of(rows.get(1), rows.get(1), rows.get(2)));
    assertThat(
            Spark.session()
                .read()
                .format("delta")
                .option("readChangeFeed", true)
                .option("startingVersion", 6)
                .load(table.folder().toPath().toString())
                .count())
        .isEqualTo(2);

    commit(
        transaction -> {
          transaction.addColumns(
              Stream.concat(
                      transaction.columns().stream(), columns("`new one` STRUCT<q: INT>").stream())
                  .toList());
        });
    assertThat(rows(latest().scan())).isEqualTo(Spark.read(table.folder().toPath()));
  }

  @Test
  void readsVoidColumnsFromAMultiPartCheckpoint() throws IOException {
    Spark.session().conf().set("spark.databricks.delta.checkpoint.partSize", 1);
    try {
      spark(
          "CREATE TABLE $t USING delta TBLPROPERTIES (delta.checkpointInterval = 1) AS SELECT 1 AS id, NULL AS nothing");
      spark("INSERT INTO $t (id) VALUES (2)");
    } finally {
      Spark.session().conf().unset("spark.databricks.delta.checkpoint.partSize");
    }
    Path log = table.folder().toPath().resolve("_delta_log");
    Files.delete(log.resolve("%020d.json".formatted(0)));
    assertThat(log).isDirectoryContaining("glob:**.checkpoint.0000000002.*.parquet");

    List<Column> columns = columns("id INT");
    assertThat(latest().columns())
        .containsExactly(columns.get(0), new Column("nothing", Type.VOID));
    assertThat(rows(latest().scan()))
        .isEqualTo(
            ZSet.fromBag(
                List.of(Row.of(latest().columns(), 1, null), Row.of(latest().columns(), 2, null))));
  }
}
