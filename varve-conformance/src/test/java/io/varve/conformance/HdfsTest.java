package io.varve.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Refresh;
import io.varve.Result;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.VarveException.Kind;
import io.varve.Verification;
import io.varve.spark.SparkLake;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lakes on a small HDFS in this process, whose servers bind to loopback. */
class HdfsTest {
  @TempDir static Path disks;
  private static MiniDFSCluster cluster;
  private static String root;

  @TempDir Path local;

  @BeforeAll
  static void start() throws IOException {
    Configuration settings = new Configuration();
    settings.set("dfs.namenode.edits.noeditlogchannelflush", "true");
    cluster = new MiniDFSCluster.Builder(settings, disks.toFile()).build();
    root = "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String text(List<Row> rows) {
    return rows.stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(joining(" ")))
        .sorted()
        .collect(joining(", "));
  }

  private static void put(String location, byte[] content) throws IOException {
    Location file = Location.of(location);
    Storage.of(file).putIfAbsent(file, content, Storage.Guard.NONE);
  }

  private static List<String> names(String location) throws IOException {
    Location folder = Location.of(location);
    return Storage.of(folder).list(folder).stream().map(FileInfo::name).toList();
  }

  private static List<String> parquetFiles(String table) throws IOException {
    return names(table).stream().filter(name -> name.endsWith(".parquet")).toList();
  }

  private static void assertRefused(ThrowingCallable work, Kind kind, String... words) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(VarveException.class, e -> assertThat(e.kind()).isEqualTo(kind))
        .hasMessageContainingAll(words);
  }

  @Test
  void tableAndViewWithState() throws IOException {
    String folder = root + "/a lake+100%";
    try (Lake lake = SparkLake.open(Spark.session(), folder)) {
      lake.sql(
          """
          CREATE SCHEMA s;
          CREATE TABLE s.t PARTITIONED BY (k)
            TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.checkpointInterval' = '1')
            AS SELECT * FROM VALUES ('a/b: c', 1), ('a/b: c', 2), ('d', 3) AS given(k, n);
          CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT
            AS SELECT k, sum(n) AS total FROM s.t GROUP BY k;
          UPDATE s.t SET n = 10 WHERE n = 1""");
      assertThat(lake.refresh())
          .singleElement()
          .matches(each -> each.strategy() == Refresh.Strategy.INCREMENTAL);
      assertThat(names(folder + "/s/t/_delta_log")).contains("_last_checkpoint");

      List<String> before = parquetFiles(folder + "/v");
      lake.sql("VACUUM v RETAIN 0 HOURS; VACUUM s.t RETAIN 0 HOURS");
      assertThat(parquetFiles(folder + "/v")).isSubsetOf(before).hasSizeLessThan(before.size());
      assertThat(text(lake.sql("SELECT * FROM v"))).isEqualTo("a/b: c 12, d 3");
      assertThat(text(lake.sql("SELECT batch_id FROM varve_batches"))).isEqualTo("1, 2");
      assertThat(lake.verify()).singleElement().matches(Verification::passed);
      assertThat(text(Spark.sql("SELECT * FROM delta.`" + folder + "/s/t`")))
          .isEqualTo("a/b: c 10, a/b: c 2, d 3");

      lake.sql("DROP MATERIALIZED VIEW v; DROP TABLE s.t; DROP SCHEMA s");
      assertThat(names(folder)).containsExactly("varve_batches");
    }
  }

  @Test
  void historyOfFilesThatLieThereToo() throws IOException {
    put(root + "/extracts/2026-01-01.csv", "id,v\n1,a\n2,b\n".getBytes(UTF_8));
    try (Lake lake = SparkLake.open(Spark.session(), root + "/histories")) {
      lake.track(Track.of("h").from(Location.of(root + "/extracts")).key("id"));
      put(root + "/extracts/2026-01-02.xlsx", saved("SELECT '1' AS id, 'c' AS v", "a.xlsx"));
      put(
          root + "/extracts/2026-01-03/a.parquet",
          saved("SELECT '1' AS id, 'd' AS v", "a.parquet"));
      assertThat(lake.refresh())
          .singleElement()
          .matches(each -> each.reason().equals("2 snapshots"));
      assertThat(lake.refresh())
          .singleElement()
          .matches(each -> each.strategy() == Refresh.Strategy.NONE);
      assertThat(text(lake.sql("SELECT id, v, day(validfrom), day(validto) FROM h")))
          .isEqualTo("1 a 1 2, 1 c 2 3, 1 d 3 null, 2 b 1 2");
    }
  }

  @Test
  void aSavedResultReplacesItsFileOnlyOnceItIsWhole() throws IOException {
    put(root + "/results/a.csv", "old".getBytes(UTF_8));
    Location file = Location.of(root + "/results/a.csv");
    List<Column> columns = List.of(new Column("n", Type.INT));
    Iterable<Row> failing = () -> Stream.of(1, 0).map(n -> Row.of(columns, 1 / n)).iterator();

    assertThatThrownBy(() -> Export.to(file).write(columns, failing))
        .isInstanceOf(ArithmeticException.class);
    assertThat(Storage.of(file).readAll(file)).asString(UTF_8).isEqualTo("old");
    Export.to(file).write(columns, List.of(Row.of(columns, 7)));

    assertThat(Storage.of(file).readAll(file)).asString(UTF_8).isEqualToIgnoringNewLines("n7");
    assertThat(names(root + "/results")).containsExactly("a.csv");
  }

  private byte[] saved(String query, String name) throws IOException {
    try (Lake embedded = Lake.open(local, Settings.defaults().withEngine("duckdb"))) {
      embedded.sql(
          query, result -> Export.to(local.resolve(name)).write(((Result.Query) result).rows()));
    }
    return Files.readAllBytes(local.resolve(name));
  }

  @Test
  void linksLeadFromAndToIt() {
    try (Lake there = SparkLake.open(Spark.session(), root + "/linked");
        Lake here = SparkLake.open(Spark.session(), local.toString());
        Lake embedded = Lake.open(local, Settings.defaults().withEngine("duckdb"))) {
      there.sql("CREATE TABLE t AS SELECT 1 AS n");
      here.sql(
          "CREATE TABLE far USING DELTA LOCATION '"
              + root
              + "/linked/t'; CREATE TABLE u AS SELECT n + 1 AS n FROM far");
      there.sql("CREATE TABLE far USING DELTA LOCATION '" + local.resolve("u") + "'");
      assertThat(text(there.sql("SELECT * FROM far"))).isEqualTo("2");
      assertThat(text(embedded.sql("SELECT * FROM far"))).isEqualTo("1");
    }
  }

  /** Under two names for one server, the writers share no lock, as two drivers would not. */
  @Test
  void tableHasJustTheInsertsThatSucceeded() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Lake one = SparkLake.open(Spark.session(), root + "/race");
        Lake other =
            SparkLake.open(Spark.session(), root.replace("127.0.0.1", "localhost") + "/race")) {
      one.sql("CREATE TABLE t (n INT)");
      List<Integer> accepted = new ArrayList<>();
      int rounds = 5;
      for (int round = 0; round < rounds; round++) {
        for (Future<List<Integer>> writer :
            threads.invokeAll(List.of(insert(one, 2 * round), insert(other, 2 * round + 1)))) {
          accepted.addAll(writer.get());
        }
      }
      assertThat(accepted).hasSizeBetween(rounds, 2 * rounds - 1);
      assertThat(one.sql("SELECT n FROM t ORDER BY n")).map(row -> row.get(0)).isEqualTo(accepted);
      assertThat(parquetFiles(root + "/race/t").size())
          .isBetween(accepted.size(), accepted.size() + 1);
    } finally {
      threads.shutdown();
    }
  }

  private static Callable<List<Integer>> insert(Lake lake, int n) {
    return () -> {
      try {
        lake.sql("INSERT INTO t VALUES (" + n + ")");
        return List.of(n);
      } catch (VarveException e) {
        assertThat(e.kind()).as(e.getMessage()).isEqualTo(Kind.RETRY);
        return List.of();
      }
    };
  }

  private interface Rival {
    void write() throws IOException;
  }

  private static Storage.Guard meanwhile(Rival rival) {
    return () -> {
      try {
        rival.write();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Test
  void putLosesToWhatHappensAfterItsLastCheck() throws IOException {
    Location log = Location.of(root + "/put/_delta_log");
    Storage storage = Storage.of(log);
    storage.createFolder(log);
    byte[] ours = "ours\n".getBytes(UTF_8);

    Location taken = log.resolve("1.json");
    Rival commit = () -> storage.putIfAbsent(taken, "theirs\n".getBytes(UTF_8), Storage.Guard.NONE);
    assertThatThrownBy(() -> storage.putIfAbsent(taken, ours, meanwhile(commit)))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(storage.readAll(taken)).asString(UTF_8).isEqualTo("theirs\n");

    Rival recreate =
        () -> {
          storage.deleteTree(log);
          storage.createFolder(log);
        };
    assertThatThrownBy(() -> storage.putIfAbsent(log.resolve("2.json"), ours, meanwhile(recreate)))
        .isInstanceOf(IOException.class);
    assertThat(storage.list(log)).isEmpty();
  }

  @Test
  void storageThatFailsIsNotTakenForAnEmptyLake() throws IOException {
    try (Lake lake = SparkLake.open(Spark.session(), root + "/outage")) {
      lake.sql("CREATE TABLE t (n INT)");
      cluster.getFileSystem().setSafeMode(SafeModeAction.ENTER);
      try {
        assertRefused(() -> lake.sql("INSERT INTO t VALUES (1)"), Kind.RETRY, "safe mode");
      } finally {
        cluster.getFileSystem().setSafeMode(SafeModeAction.LEAVE);
      }
    }
    // The data node's port answers, but knows nothing of files.
    String wrong = "hdfs://127.0.0.1:" + cluster.getDataNodes().get(0).getIpcPort() + "/outage";
    assertRefused(
        () -> SparkLake.open(Spark.session(), wrong), Kind.RETRY, "cannot look at " + wrong);
  }

  @Test
  void refusesWhatCannotHoldALake() {
    assertRefused(
        () -> SparkLake.open(Spark.session(), "unheard:///lake"),
        Kind.USAGE,
        "no atomic put-if-absent",
        "spark.delta.logStore.unheard.impl");
    SparkSession session = Spark.session().newSession();
    session.conf().set("spark.delta.logStore.hdfs.impl", "io.delta.storage.S3SingleDriverLogStore");
    assertRefused(() -> SparkLake.open(session, root), Kind.USAGE, "no atomic put-if-absent with");
    session.conf().set("spark.delta.logStore.hdfs.impl", "java.lang.String");
    assertRefused(() -> SparkLake.open(session, root), Kind.USAGE, "cannot start the LogStore");
    session.conf().set("spark.delta.logStore.hdfs.impl", "io.delta.storage.HDFSLogStore");
    try (Lake lake = SparkLake.open(session, root + "/named")) {
      assertThat(lake.sql("CREATE TABLE t (n INT); SHOW TABLES")).hasSize(1);
    }
    try (Lake embedded =
        Lake.open(Location.of(root + "/named"), Settings.defaults().withEngine("duckdb"))) {
      assertThat(text(embedded.sql("INSERT INTO t VALUES (1); TABLE t"))).isEqualTo("1");
    }
  }
}
