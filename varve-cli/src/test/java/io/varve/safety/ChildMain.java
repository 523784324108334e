package io.varve.safety;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.CommandRun;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * The process behind a {@link Child}. Each line of its input is a disk and the words of a command,
 * which it runs in a thread of its own. It ends with its input.
 */
final class ChildMain {
  static final String WROTE = "wrote";
  static final String STALLED = "stalled";
  static final String WAKE = "wake";
  static final String EXIT = "exit";

  enum Disk {
    REAL,
    LEASELESS,
    /** Says {@link #WROTE} at each write, and is slow, so that a kill tends to come between two. */
    REPORTING,
    /** Says {@link #STALLED} just before each commit, and waits for {@link #WAKE}. */
    STALLING
  }

  private static final Semaphore WOKEN = new Semaphore(0);

  private ChildMain() {}

  public static void main(String[] args) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      if (line.equals(WAKE)) {
        WOKEN.release();
      } else {
        List<String> fields = List.of(line.split("\t", -1));
        Thread thread =
            new Thread(() -> run(Disk.valueOf(fields.get(0)), fields.subList(1, fields.size())));
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, e) -> report(new CommandRun(-1, e.toString())));
        thread.start();
      }
    }
  }

  /** The words start with {@code --lake FOLDER}. */
  private static void run(Disk disk, List<String> words) {
    report(Mounts.with(Path.of(words.get(1)), storage(disk), () -> CommandRun.of(words)));
  }

  private static void report(CommandRun ran) {
    System.out.println(EXIT + "\t" + ran.code() + "\t" + ran.err().replace('\n', ' '));
  }

  private static Storage storage(Disk disk) {
    return switch (disk) {
      case REAL -> new LocalDisk();
      case LEASELESS -> WatchedDisk.leaseless(write -> {});
      case REPORTING ->
          WatchedDisk.of(
              write -> {
                System.out.println(WROTE);
                LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
              });
      case STALLING ->
          WatchedDisk.of(
              write -> {
                if (write.isCommit()) {
                  System.out.println(STALLED);
                  WOKEN.acquireUninterruptibly();
                }
              });
    };
  }
}
