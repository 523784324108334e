package io.varve.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cli.CommandRun;
import io.varve.safety.ChildMain.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Another process that runs commands, and stays warm between them. It starts when it is needed. */
final class Child {
  private final Path temporary;
  private Process process;

  /** A killed process leaves its temporary files, so they get a folder that the test removes. */
  Child(Path temporary) {
    this.temporary = temporary;
  }

  void start(Disk disk, Path lake, List<String> words) {
    send(disk + "\t--lake\t" + lake + "\t" + String.join("\t", words).replace('\n', ' '));
  }

  CommandRun run(Disk disk, Path lake, List<String> words) {
    start(disk, lake, words);
    return finish();
  }

  /** Waits for the one command that is running. */
  CommandRun finish() {
    String[] fields = hear().split("\t", 3);
    assertThat(fields).startsWith(ChildMain.EXIT);
    return new CommandRun(Integer.parseInt(fields[1]), fields[2]);
  }

  void send(String line) {
    try {
      process().outputWriter(UTF_8).append(line).append('\n').flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String hear() {
    try {
      String line = process().inputReader(UTF_8).readLine();
      assertThat(line).as("the next line from the child process").isNotNull();
      return line;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long pid() throws IOException {
    return process().pid();
  }

  /** Sends SIGKILL. */
  void kill() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
      process = null;
    }
  }

  private Process process() throws IOException {
    if (process == null) {
      process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-XX:-UsePerfData",
                  "-Djava.io.tmpdir=" + temporary,
                  "-cp",
                  System.getProperty("java.class.path"),
                  ChildMain.class.getName())
              .redirectErrorStream(true)
              .start();
    }
    return process;
  }
}
