package io.varve.bench;

import java.util.ArrayList;
import java.util.List;

/** The times of one piece of work. The first warms the JVM, and does not count. */
final class Timings {
  private final List<Double> seconds = new ArrayList<>();

  void time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    seconds.add((System.nanoTime() - start) / 1e9);
  }

  double median() {
    List<Double> warm = seconds.stream().skip(1).sorted().toList();
    return warm.get(warm.size() / 2);
  }
}
