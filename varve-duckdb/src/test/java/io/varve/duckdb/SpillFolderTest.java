package io.varve.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFolderTest {
  @TempDir Path temporary;

  /** Spills a row, and lives until it is stopped or its input ends. */
  static final class Spiller {
    public static void main(String[] args) throws IOException {
      Path spill = Files.createDirectory(SpillFolder.in(Path.of(args[0])).path());
      System.out.println(Files.writeString(spill.resolve("rows.tmp"), "a secret"));
      while (System.in.read() >= 0) {}
    }

    private Spiller() {}
  }

  private Process spiller() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Spiller.class.getName(),
            temporary.toString())
        .start();
  }

  private static Path spilledBy(Process process) throws IOException {
    return Path.of(process.inputReader(UTF_8).readLine());
  }

  @Test
  void aSignalRemovesIt() throws Exception {
    Process process = spiller();
    assertThat(spilledBy(process)).exists();
    process.toHandle().destroy();
    process.waitFor();
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aStartSweepsThoseOfDeadProcessesAlone() throws Exception {
    Process process = spiller();
    try (SpillFolder own = SpillFolder.in(temporary)) {
      Path theirs = spilledBy(process);
      Path ours = Files.createDirectory(own.path());
      SpillFolder.in(temporary).close();
      assertThat(theirs).exists();

      process.destroyForcibly().waitFor();
      assertThat(theirs).exists();
      SpillFolder.in(temporary).close();
      assertThat(theirs).doesNotExist();
      assertThat(ours).exists();
    } finally {
      process.destroyForcibly();
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aSweepFollowsNoLink(@TempDir Path elsewhere) throws IOException {
    Path file = Files.writeString(elsewhere.resolve("kept"), "");
    Files.createSymbolicLink(temporary.resolve("varve-spill-1-1-1"), elsewhere);
    Path dead = Files.createDirectory(temporary.resolve("varve-spill-1-1-2"));
    Files.createSymbolicLink(dead.resolve("spill"), elsewhere);
    SpillFolder.in(temporary).close();
    assertThat(dead).doesNotExist();
    assertThat(file).exists();
  }
}
