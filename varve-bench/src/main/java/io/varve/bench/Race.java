package io.varve.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Times several pieces of work in turn, round after round, so that all meet the same machine. */
final class Race {
  /** Something to do. */
  interface Work {
    void run() throws IOException, SQLException;
  }

  /** One piece of work, and its times. */
  static final class Runner {
    private final Work prepare;
    private final Work work;
    private final List<Double> seconds = new ArrayList<>();

    private Runner(Work prepare, Work work) {
      this.prepare = prepare;
      this.work = work;
    }

    double median() {
      List<Double> sorted = seconds.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
  }

  private final List<Runner> runners = new ArrayList<>();

  /**
   * Adds a piece of work.
   *
   * @param prepare comes before it each time, and is not timed
   */
  Runner enter(Work prepare, Work work) {
    runners.add(new Runner(prepare, work));
    return runners.get(runners.size() - 1);
  }

  Runner enter(Work work) {
    return enter(() -> {}, work);
  }

  /** A round that does not count. */
  void warm() throws IOException, SQLException {
    run(1);
    runners.forEach(runner -> runner.seconds.clear());
  }

  void run(int rounds) throws IOException, SQLException {
    for (int round = 0; round < rounds; round++) {
      for (Runner runner : runners) {
        runner.prepare.run();
        settle();
        runner.seconds.add(time(runner.work));
      }
    }
  }

  /** At least one round, and no further one after so many seconds. */
  void run(int rounds, double seconds) throws IOException, SQLException {
    double spent = 0;
    for (int round = 0; round < rounds && spent < seconds; round++) {
      spent += time(() -> run(1));
    }
  }

  /** Waits until the JVM has done compiling what ran before, so that no runner pays for another. */
  private static void settle() {
    for (int wait = 0; wait < 200; wait++) {
      Duration before = cpu();
      LockSupport.parkNanos(50_000_000);
      if (cpu().minus(before).toMillis() <= 10) {
        return;
      }
    }
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  static double time(Work work) throws IOException, SQLException {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
