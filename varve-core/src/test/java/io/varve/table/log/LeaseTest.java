package io.varve.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.table.DeltaTable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
  @TempDir Path lake;

  private static void assertTaken(DeltaTable table) {
    assertThatThrownBy(() -> Lease.take(table.files(), Duration.ZERO))
        .hasMessageContaining("another writer is working on t")
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY));
  }

  @Test
  void excludesOthersInThisProcessAndLeavesNoTableFolder() {
    DeltaTable table = DeltaTable.at(Location.of(lake.resolve("t")));
    Lease first = table.lease();
    assertTaken(DeltaTable.at(Location.of(lake.resolve("other/../t"))));
    DeltaTable.at(Location.of(lake.resolve("u"))).lease().close();
    first.close();

    Lease second = table.lease();
    first.close();
    assertTaken(table);
    second.close();
    assertThat(table.folder().toPath()).doesNotExist();
  }

  @Test
  void diesWithItsProcess() throws Exception {
    DeltaTable table = DeltaTable.at(Location.of(lake.resolve("t")));
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                table.folder().toPath().toString())
            .start();
    try (BufferedReader output = holder.inputReader(UTF_8)) {
      assertThat(output.readLine()).isEqualTo("held");
      assertTaken(table);
    } finally {
      holder.destroyForcibly().waitFor();
    }
    Lease.take(table.files(), Duration.ZERO).close();
  }

  /** Keeps a lease until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] args) throws IOException {
      Lease lease = DeltaTable.at(Location.of(Path.of(args[0]))).lease();
      System.out.println("held");
      System.in.transferTo(OutputStream.nullOutputStream());
      lease.close();
    }
  }
}
