package io.varve.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Export;
import io.varve.Lake;
import io.varve.Listener;
import io.varve.Location;
import io.varve.Settings;
import io.varve.Status;
import io.varve.Track;
import io.varve.VarveException;
import io.varve.duckdb.DuckDbProvider;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.storage.FileCache;
import io.varve.storage.InParallel;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.DataFile;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A lake on MinIO, behind a proxy that misbehaves. */
class FaultsTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 60);
  private static final Set<String> WRITES =
      Set.of(
          "put",
          "putIfAbsent",
          "upload",
          "copy",
          "delete",
          "deleteAll",
          "deleteIfUnchanged",
          "deleteTree");

  private FaultyProxy proxy;
  private Location place;
  private Lake lake;

  @BeforeEach
  void open() throws IOException {
    proxy = new FaultyProxy();
    place = Servers.s3(proxy.port()).resolve("lake");
    lake = Lake.open(place, Settings.defaults());
    lake.sql(
        "CREATE TABLE t AS SELECT 0 AS n; CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT count(*) AS c, sum(n) AS s FROM t");
  }

  @AfterEach
  void close() throws IOException {
    if (lake != null) {
      lake.close();
      proxy.close();
    }
  }

  /** A writer on another machine: it shares no lease, and a hook runs before each of its writes. */
  private Lake elsewhere(Consumer<String> beforeWrite) {
    Storage real = Storage.of(place);
    Storage hooked =
        (Storage)
            Proxy.newProxyInstance(
                Storage.class.getClassLoader(),
                new Class<?>[] {Storage.class},
                (self, method, arguments) -> {
                  if (method.getName().equals("tryLock")) {
                    return Optional.<Storage.Lock>of(() -> {});
                  } else if (method.getName().equals("putIfAbsent")) {
                    ((Storage.Guard) arguments[2]).check();
                    arguments[2] = Storage.Guard.NONE;
                  }
                  if (WRITES.contains(method.getName())) {
                    beforeWrite.accept(arguments[0].toString());
                  }
                  try {
                    return method.invoke(real, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    return Lake.open(place, Settings.defaults(), new DuckDbProvider(), hooked);
  }

  /** Once it has no writes left, it makes none, and so cannot clean up. */
  private Lake mortal(AtomicInteger writesLeft) {
    return elsewhere(
        file -> {
          if (writesLeft.getAndDecrement() <= 0) {
            throw VarveException.retry("crashed", null);
          }
        });
  }

  private static Optional<VarveException> attempt(Lake writer, String statement) {
    try {
      writer.sql(statement);
      return Optional.empty();
    } catch (VarveException e) {
      assertThat(e.kind()).as(e.getMessage()).isEqualTo(VarveException.Kind.RETRY);
      return Optional.of(e);
    }
  }

  private List<Object> column(String query) {
    return lake.sql(query).stream().map(row -> row.get(0)).toList();
  }

  @Test
  void racesAndCrashesLoseNothingAndRepeatNothing() throws IOException {
    Random random = new Random(7);
    AtomicInteger writesLeft = new AtomicInteger();
    Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    Set<Integer> lost = ConcurrentHashMap.newKeySet();
    proxy.share = 0.04;
    try (Lake rival = mortal(writesLeft)) {
      for (int round = 1; round <= ROUNDS; round++) {
        writesLeft.set(random.nextInt(3) == 0 ? random.nextInt(4) : Integer.MAX_VALUE);
        boolean refresh = round % 4 == 0;
        InParallel.map(
            List.of(round, -round),
            n -> {
              Optional<VarveException> failure =
                  attempt(
                      n > 0 ? lake : rival,
                      refresh ? "REFRESH MATERIALIZED VIEW v" : "INSERT INTO t VALUES (" + n + ")");
              return !refresh
                  && (failure.isEmpty()
                      ? acknowledged.add(n)
                      : failure.get().getMessage().contains("another writer") && lost.add(n));
            });
      }
    }
    proxy.share = 0;
    FileCache.clear();
    assertThat(column("SELECT n FROM t"))
        .doesNotHaveDuplicates()
        .containsAll(acknowledged)
        .doesNotContainAnyElementsOf(lost);
    assertThat(acknowledged).hasSizeGreaterThan(ROUNDS / 2);
    assertThat(proxy.done).containsExactlyInAnyOrder(FaultyProxy.Fault.values());
    lake.refresh();
    assertThat(lake.sql("TABLE v")).isEqualTo(lake.sql("SELECT count(*) AS c, sum(n) AS s FROM t"));
  }

  @Test
  void aCommitWhoseReplyIsLostIsAWin() {
    AtomicInteger puts = new AtomicInteger();
    proxy.losesReplyTo =
        request -> request.matches("PUT .*/_delta_log/\\d+.json .*") && puts.incrementAndGet() == 1;
    lake.sql("INSERT INTO t VALUES (1)");
    FileCache.clear();
    assertThat(puts).hasValue(2);
    assertThat(column("SELECT n FROM t")).containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void aRenameThatCrashesAtAnyWriteIsFinished() throws IOException {
    AtomicInteger writesLeft = new AtomicInteger();
    try (Lake renamer = mortal(writesLeft)) {
      String name = "t";
      int writes = 0;
      for (boolean crashed = true; crashed; writes++) {
        writesLeft.set(writes);
        String next = "t" + writes;
        crashed = attempt(renamer, "ALTER TABLE " + name + " RENAME TO " + next).isPresent();
        name = writes == 0 ? name : next;
        assertThat(column("TABLE " + name)).containsExactly(0);
        assertThat(lake.status()).extracting(Status::name).containsExactlyInAnyOrder(name, "v");
      }
      assertThat(writes).isGreaterThan(8);
      assertThat(lake.verify()).allMatch(each -> each.problems().isEmpty());
    }
  }

  @Test
  void aCommitDuringARenameIsKept() {
    AtomicBoolean once = new AtomicBoolean(true);
    try (Lake renamer =
        elsewhere(
            file -> {
              if (file.endsWith("t/_delta_log/00000000000000000001.json")
                  && once.getAndSet(false)) {
                Uncheck.run(
                    () ->
                        Storage.of(place)
                            .putIfAbsent(
                                Location.of(file),
                                "{\"commitInfo\":{\"operation\":\"RIVAL\",\"timestamp\":1}}\n"
                                    .getBytes(UTF_8),
                                Storage.Guard.NONE));
              }
            })) {
      assertThat(attempt(renamer, "ALTER TABLE t RENAME TO u")).isPresent();
    }
    assertThat(lake.sql("DESCRIBE HISTORY u"))
        .extracting(row -> row.get("operation"))
        .contains("RIVAL");
  }

  @Test
  void aWriterThatStallsBeforeItsPutDoesNotLandInANewTable() {
    lake.sql("INSERT INTO t VALUES (1)");
    try (Lake stalled =
        elsewhere(
            file -> {
              if (file.endsWith("2.json")) {
                lake.sql(
                    "DROP MATERIALIZED VIEW v; DROP TABLE t; CREATE TABLE t AS SELECT 'new' AS x");
              }
            })) {
      assertThat(attempt(stalled, "INSERT INTO t VALUES (2)")).isPresent();
    }
    assertThat(column("TABLE t")).containsExactly("new");
  }

  @Test
  void onlyWhatIsNeededIsDownloaded() throws IOException {
    Location in = place.parent().resolve("in");
    Set<String> closed = new HashSet<>();
    for (int month = 1; month <= 3; month++) {
      int value = month;
      Export.text(
          IntStream.range(0, 120_000)
              .mapToObj(id -> id + "," + (id % 10 == 0 ? value : 0) + "\n")
              .collect(joining("", "id,v\n", "")),
          in.resolve("2026-0" + month + ".csv"));
      FileCache.clear();
      proxy.requests.clear();
      lake.track(Track.of("h").from(in).key("id"));
      if (month == 2) {
        TableVersion history = DeltaTable.at(place.resolve("h")).latest().orElseThrow();
        Plan.Scan open =
            Plans.nodes(history.scan(history.scan().ref("validto").isNull())).stream()
                .filter(Plan.Scan.class::isInstance)
                .map(Plan.Scan.class::cast)
                .findFirst()
                .orElseThrow();
        history.files().stream()
            .map(DataFile::uri)
            .filter(
                name -> open.files().stream().noneMatch(file -> file.path().name().equals(name)))
            .forEach(closed::add);
      }
    }
    assertThat(closed).isNotEmpty();
    assertThat(proxy.requests)
        .filteredOn(request -> request.matches("GET [^?]*/h/.*parquet .*"))
        .isNotEmpty()
        .noneMatch(request -> closed.stream().anyMatch(request::contains));
    lake.sql("SELECT max(v) FROM h");
    proxy.requests.clear();
    lake.refresh();
    lake.sql("SELECT max(v) FROM h");
    assertThat(proxy.requests)
        .noneMatch(request -> request.matches("GET [^?]*(parquet|csv) .*|(PUT|DELETE).*"));
  }

  @Test
  void theCacheIsPrivateBoundedAndPurged() throws IOException {
    Path copies = FileCache.folder("copies");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copies)))
        .isEqualTo("rwx------");
    try (Lake tight = Lake.open(place, Settings.defaults().withCacheSize(100))) {
      tight.sql("CREATE TABLE big PARTITIONED BY (p) AS SELECT id, id % 3 AS p FROM range(1000)");
      assertThat(tight.sql("SELECT sum(id) FROM big").get(0).get(0)).isEqualTo(499_500L);
      assertThat(copies).isEmptyDirectory();
    }
    List<String> warnings = new ArrayList<>();
    try (Lake heard =
        Lake.open(
            place,
            Settings.defaults()
                .withListener(
                    new Listener() {
                      @Override
                      public void warning(String message) {
                        warnings.add(message);
                      }
                    }))) {
      heard.sql("CREATE HISTORY h FROM COMMITS big KEY (id)");
      assertThat(copies).isNotEmptyDirectory();
      heard.sql("ALTER HISTORY h ERASE WHERE id = 1 PURGE");
    }
    assertThat(copies).isEmptyDirectory();
    assertThat(warnings).anyMatch(warning -> warning.contains("versioning"));
  }
}
