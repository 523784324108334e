package io.varve.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.VarveException;
import io.varve.safety.WatchedDisk.Watcher;
import io.varve.safety.WatchedDisk.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** VACUUM deletes log entries after an erasure. Cut off anywhere, it leaves a table that works. */
class InterruptedPurgeTest {
  private static final String VACUUM = "VACUUM v RETAIN 0 HOURS";

  @Test
  void theNextVacuumFinishesIt(@TempDir Path scratch) throws IOException {
    Path folder = scratch.resolve("lake");
    Path start = scratch.resolve("start");
    try (Lake lake = Lake.open(folder)) {
      lake.sql(
          """
          CREATE TABLE t AS SELECT *, DATE '2026-01-31' AS seen FROM VALUES (1, 'a'), (2, 'secret') AS given(id, name);
          CREATE HISTORY h FROM SNAPSHOTS t KEY (id) AS OF seen;
          CREATE MATERIALIZED VIEW v PARTITIONED BY (name) TBLPROPERTIES (delta.checkpointInterval = 1)
            AS SELECT id, name FROM h;
          CREATE MATERIALIZED VIEW w REFRESH POLICY INCREMENTAL STRICT AS SELECT id FROM v;
          ALTER HISTORY h ERASE WHERE id = 2; REFRESH MATERIALIZED VIEW w
          """);
      Folders.mirror(folder, start);
      List<Write> writes = new ArrayList<>();
      Mounts.with(folder, WatchedDisk.of(writes::add), () -> lake.sql(VACUUM));
      assertThat(writes).anyMatch(write -> write.path().endsWith("00000000000000000000.json"));

      for (int point = 0; point < writes.size(); point++) {
        Folders.mirror(start, folder);
        WatchedDisk dying =
            WatchedDisk.of(
                Watcher.from(
                    point,
                    write -> {
                      throw new IOException("the disk is gone");
                    }));
        Throwable failure =
            catchThrowable(() -> Mounts.with(folder, dying, () -> lake.sql(VACUUM)));
        String at = "at " + writes.get(point);

        assertThat(failure == null || failure instanceof VarveException).as(at).isTrue();
        assertThat(Trial.rows(lake, "TABLE v")).as(at).isEqualTo("1 a");
        lake.sql(VACUUM);
        assertThat(secretsIn(folder.resolve("v"))).as(at).isEmpty();
        assertThat(lake.refresh())
            .as(at)
            .allMatch(done -> done.strategy() == Refresh.Strategy.NONE);
      }
    }
  }

  private static List<Path> secretsIn(Path table) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path name : Folders.contents(table)) {
      Path file = table.resolve(name);
      String bytes = Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
      if ((name + bytes).contains("secret")) {
        found.add(name);
      }
    }
    return found;
  }
}
