package io.varve.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.varve.Lake;
import io.varve.Listener;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Verification;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/** Checkpoints, and logs that have been cut short, as Spark and Varve leave them to each other. */
class SparkLogsTest {
  @TempDir Path folder;
  private Lake lake;
  private Path table;

  @BeforeEach
  void openLake() {
    Listener listener =
        new Listener() {
          @Override
          public void warning(String message) {
            assertThat(message).doesNotContain("checkpoint");
          }
        };
    lake = Lake.open(folder.resolve("lake"), Settings.defaults().withListener(listener));
    table = folder.resolve("lake/t");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void sparkReadsAndCompactsAPurgedTable() throws IOException {
    lake.sql(
        """
        CREATE TABLE s AS SELECT *, DATE '2026-01-31' AS seen FROM VALUES (1, 'a'), (2, 'secret') AS given(id, name);
        CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF seen;
        CREATE MATERIALIZED VIEW t PARTITIONED BY (name) TBLPROPERTIES (delta.enableDeletionVectors = true)
          AS SELECT id, name FROM h;
        INSERT INTO s VALUES (1, 'a', DATE '2026-02-28'), (2, 'secret', DATE '2026-02-28'), (3, 'a', DATE '2026-02-28');
        REFRESH MATERIALIZED VIEW t
        """);
    spark("OPTIMIZE $t");
    checkpointInSpark();

    lake.sql("ALTER HISTORY h ERASE WHERE id = 2 PURGE");

    for (String name : logFiles("")) {
      Path file = log(name);
      String text =
          name.endsWith(".parquet")
              ? Spark.session().read().parquet(file.toString()).toJSON().collectAsList().toString()
              : Files.readString(file, ISO_8859_1);
      assertThat(text).as(name).doesNotContain("secret");
    }
    assertThat(spark("SELECT * FROM $t"))
        .map(Row::toString)
        .containsExactlyInAnyOrder("{1, a}", "{3, a}");
    assertThat(Spark.read(folder.resolve("lake/h"))).isEqualTo(ZSet.fromBag(lake.sql("TABLE h")));
    assertThat(spark("DESCRIBE HISTORY $t")).isNotEmpty();
    lake.sql("INSERT INTO s VALUES (4, 'a', DATE '2026-03-31'); REFRESH MATERIALIZED VIEW t");
    spark("OPTIMIZE $t");
    assertThat(spark("SELECT id FROM $t")).hasSize(3);
    assertThat(lake.verify()).allMatch(Verification::passed);
  }

  @Test
  void statisticsThatAreOnlyAStructSurviveOurCheckpoint() throws IOException {
    spark(
        """
        CREATE TABLE $t (id INT, name STRING, at TIMESTAMP, price DECIMAL(9, 2), place STRUCT<x: DOUBLE>, day DATE)
        USING delta PARTITIONED BY (day) TBLPROPERTIES (delta.enableDeletionVectors = true,
          delta.checkpoint.writeStatsAsJson = false, delta.checkpoint.writeStatsAsStruct = true,
          delta.checkpointInterval = 3)""");
    spark(
        """
        INSERT INTO $t SELECT /*+ COALESCE(1) */ id, 'n' || id, TIMESTAMP '2026-01-31 10:00:00.123456', id / 4,
          named_struct('x', id / 2), DATE '2026-01-31' FROM range(10)""");
    spark("DELETE FROM $t WHERE id = 3");
    List<Row> statistics = statisticsIn(checkpointInSpark());
    lake.sql("INSERT INTO t (id, day) VALUES (10, DATE '2026-02-28')");

    Path ours = log("00000000000000000003.checkpoint.parquet");
    assertThat(statisticsIn(ours)).hasSize(2).containsAll(statistics);
    JsonNode hint = new ObjectMapper().readTree(log("_last_checkpoint").toFile());
    assertThat(hint.get("size").asLong())
        .isEqualTo(Spark.session().read().parquet(ours.toString()).count());
    assertThat(hint.get("sizeInBytes").asLong()).isEqualTo(Files.size(ours));

    lake.sql("DELETE FROM t WHERE id = 5");
    Path clone = folder.resolve("clone");
    spark("CREATE TABLE " + Spark.table(clone) + " SHALLOW CLONE $t");
    assertThat(Spark.read(clone)).isEqualTo(ZSet.fromBag(lake.sql("TABLE t")));
    spark("RESTORE TABLE $t TO VERSION AS OF 3");
    assertThat(lake.sql("SELECT id FROM t WHERE id IN (3, 5, 10)"))
        .map(Row::toString)
        .containsExactlyInAnyOrder("{5}", "{10}");
  }

  @Test
  void aBlankLineInAnEntryIsSkippedAsSparkSkipsIt() throws IOException {
    spark("CREATE TABLE $t USING delta AS SELECT 1 AS id");
    spark("INSERT INTO $t VALUES (2)");
    for (String name : logFiles(".crc")) {
      Files.delete(log(name));
    }
    for (String name : logFiles(".json")) {
      Files.writeString(log(name), "\n" + Files.readString(log(name)).replace("\n", "\n \r\n"));
    }
    lake.sql("CREATE MATERIALIZED VIEW v AS TABLE t; INSERT INTO t VALUES (3)");
    lake.refresh();
    assertThat(lake.sql("TABLE v"))
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(spark("TABLE $t"));
    assertThat(lake.changes("t", 0, 1).weights()).hasSize(1);
  }

  @Test
  void vacuumKeepsAFileWhoseRemovalOnlyACheckpointKnows() throws IOException {
    spark("CREATE TABLE $t USING delta AS SELECT 1 AS id");
    Path removed;
    try (Stream<Path> files = Files.list(table)) {
      removed = files.filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow();
    }
    Files.setLastModifiedTime(removed, FileTime.from(Instant.now().minus(Duration.ofDays(30))));
    spark("INSERT OVERWRITE $t VALUES (2)");
    spark("INSERT INTO $t VALUES (3)");
    checkpointInSpark();
    for (String name : logFiles(".json")) {
      if (!name.endsWith("2.json")) {
        Files.delete(log(name));
      }
    }
    lake.sql("VACUUM t");
    assertThat(removed).exists();
    lake.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(removed).doesNotExist();
    assertThat(spark("TABLE $t")).hasSize(2);
  }

  /** With nothing remembered of the log, as another program would start. */
  private List<Row> spark(String statement) {
    DeltaLog.clearCache();
    return Spark.sql(statement.replace("$t", Spark.table(table)));
  }

  private Path checkpointInSpark() throws IOException {
    DeltaLog log = DeltaLog.forTable(Spark.session(), table.toString());
    log.checkpoint(log.unsafeVolatileSnapshot(), Option.empty());
    List<String> all = logFiles(".checkpoint.parquet");
    return log(all.get(all.size() - 1));
  }

  private static List<Row> statisticsIn(Path checkpoint) {
    return Spark.sql(
        "SELECT add.path, to_json(add.stats_parsed) AS bounds, to_json(add.partitionValues_parsed) AS day FROM parquet.`%s` WHERE add IS NOT NULL"
            .formatted(checkpoint));
  }

  private Path log(String name) {
    return table.resolve("_delta_log").resolve(name);
  }

  private List<String> logFiles(String ending) throws IOException {
    try (Stream<Path> files = Files.list(table.resolve("_delta_log"))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(ending))
          .sorted()
          .toList();
    }
  }
}
