package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.varve.Lake;
import io.varve.Status;
import io.varve.Verification;
import io.varve.cli.CommandRun;
import io.varve.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A watch in a process of its own, through deliveries, bad files, kills and a rival. {@code
 * -Ddeliveries=5000} makes it a soak test, which also prints its measures for each fifth.
 */
class WatchSoakTest {
  private static final int DELIVERIES = Integer.getInteger("deliveries", 30);
  private static final int KEYS = 50;
  private static final String BRIEF =
      " TBLPROPERTIES (delta.logRetentionDuration = 'interval 10 seconds', delta.deletedFileRetentionDuration = 'interval 10 seconds') ";

  @TempDir Path folder;
  private Process watcher;

  private void start() throws IOException {
    watcher =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms160m",
                "-Xmx160m",
                "-XX:+AlwaysPreTouch",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "refresh",
                "--watch",
                "--every",
                "10ms",
                "--settle",
                "0",
                "--lake",
                folder.resolve("lake").toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
            .start();
  }

  @AfterEach
  void stop() {
    watcher.destroyForcibly();
  }

  private void deliver(String name, String rows) throws IOException {
    Files.move(
        Files.writeString(folder.resolve("draft"), "id,n\n" + rows),
        folder.resolve("in/" + name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private void await(BooleanSupplier condition) throws Exception {
    for (int i = 0; !condition.getAsBoolean(); i++) {
      if (i == 12_000 || !watcher.isAlive()) {
        fail(Files.readString(folder.resolve("log")));
      }
      Thread.sleep(10);
    }
  }

  private static Status status(Lake lake, String name) {
    return lake.status().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Each delivery replaces one of a fixed set of files, so the data keeps its size. */
  @Test
  void theResultEqualsTheModel() throws Exception {
    Files.createDirectory(folder.resolve("in"));
    Random random = new Random(1);
    Map<Integer, Integer> model = new HashMap<>();
    try (Lake lake = Lake.open(folder.resolve("lake"))) {
      lake.sql(
          "CREATE TABLE facts (id INT, n INT)"
              + BRIEF
              + "FROM FILES '"
              + folder.resolve("in")
              + "'; CREATE HISTORY h FROM COMMITS facts KEY (id); CREATE MATERIALIZED VIEW total"
              + BRIEF
              + "REFRESH POLICY INCREMENTAL STRICT AS SELECT coalesce(sum(n), 0) AS s FROM h WHERE isactive; ALTER TABLE h SET"
              + BRIEF
              + "; ALTER TABLE varve_batches SET"
              + BRIEF);
      start();
      int fifth = DELIVERIES / 5;
      List<Long> millis = new ArrayList<>();
      for (int delivery = 1; delivery <= DELIVERIES; delivery++) {
        int key = random.nextInt(KEYS);
        if (delivery % 100 == 7) {
          deliver(key + ".csv", key + ",lots\n");
          await(() -> status(lake, "facts").alert() == Status.Alert.FAILED);
        }
        long start = System.nanoTime();
        deliver(key + ".csv", key + "," + delivery + "\n");
        model.put(key, delivery);
        if (delivery % 10 == 3) {
          assertThat(
                  CommandRun.of(List.of("refresh", "--lake", folder.resolve("lake").toString()))
                      .code())
              .isIn(0, 3);
        } else if (delivery % 250 == 15 && delivery < DELIVERIES * 2 / 5 + 10) {
          Thread.sleep(random.nextInt(150));
          watcher.destroyForcibly().waitFor();
          start();
        }
        long sum = model.values().stream().mapToLong(n -> n).sum();
        await(
            () ->
                !status(lake, "total").stale()
                    && lake.sql("TABLE total").get(0).get(0).equals(sum));
        millis.add((System.nanoTime() - start) / 1_000_000);
        if (delivery % 50 == 0) {
          lake.vacuum(Optional.empty(), false);
        }
        if (delivery % fifth == 0 && fifth >= 100) {
          measure(delivery, millis, lake);
        }
      }
      watcher.destroy();
      assertThat(watcher.waitFor()).isZero();
      assertThat(lake.sql("SELECT count(*) FROM h").get(0).get(0)).isEqualTo((long) DELIVERIES);
      assertThat(lake.verify()).allMatch(Verification::passed);
      assertThat(Files.readString(folder.resolve("log")))
          .contains("'lots' is not an INT")
          .doesNotContain("bug in Varve");
    }
  }

  private void measure(int deliveries, List<Long> millis, Lake lake) throws Exception {
    Thread.sleep(11_000);
    lake.vacuum(Optional.empty(), false);
    Path process = Path.of("/proc/" + watcher.pid());
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      System.out.printf(
          "%d deliveries: median %d ms, %s, %d open files, %s%n",
          deliveries,
          millis.stream().sorted().toList().get(millis.size() / 2),
          Files.readAllLines(process.resolve("status")).stream()
              .filter(line -> line.startsWith("VmRSS"))
              .findFirst()
              .orElseThrow()
              .replaceAll("\\s+", " "),
          open.count(),
          Stream.of("facts", "total", "h", "varve_batches")
              .map(
                  name ->
                      name
                          + " "
                          + (FileUtils.sizeOfDirectory(folder.resolve("lake/" + name).toFile())
                              >> 10)
                          + " KB")
              .toList());
    }
    millis.clear();
  }
}
