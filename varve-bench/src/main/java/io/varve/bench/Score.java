package io.varve.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** One comparison, of figures from the same run. */
record Score(String measure, double peer, double varve, Target target) {
  /** What the ratio should be. */
  sealed interface Target {}

  /** Varve is at least so many times as fast. */
  record Faster(double times) implements Target {}

  /** Varve takes at most so many times as long. */
  record Within(double times) implements Target {}

  record None() implements Target {}

  /** The figures are gigabytes instead of seconds, and have no target. */
  record Memory() implements Target {}

  static final String HEADING =
      "| Measure | Peer | Varve | Ratio | Target |\n|---|---|---|---|---|";

  Score(String measure, double peer, double varve) {
    this(measure, peer, varve, new None());
  }

  /** The geometric means of some scores, whose ratio is that of their ratios. */
  static Score mean(String measure, List<Score> scores, Target target) {
    return new Score(
        measure,
        mean(scores.stream().mapToDouble(Score::peer)),
        mean(scores.stream().mapToDouble(Score::varve)),
        target);
  }

  static double mean(DoubleStream seconds) {
    return Math.exp(seconds.map(Math::log).average().orElseThrow());
  }

  /** A row of a Markdown table. */
  @Override
  public String toString() {
    if (target instanceof Memory) {
      return String.format(
          Locale.ROOT,
          "| %s | %.2f GB | %.2f GB | %.2f× as much | |",
          measure,
          peer,
          varve,
          varve / peer);
    }
    boolean faster = target instanceof Faster || (target instanceof None && varve <= peer);
    String goal = "";
    if (target instanceof Faster wanted) {
      goal =
          number(wanted.times()) + "× as fast" + (peer / varve >= wanted.times() ? "" : ": missed");
    } else if (target instanceof Within allowed) {
      goal =
          "within "
              + number(allowed.times())
              + "×"
              + (varve / peer <= allowed.times() ? "" : ": missed");
    }
    return String.format(
        Locale.ROOT,
        "| %s | %.3f s | %.3f s | %.2f× as %s | %s |",
        measure,
        peer,
        varve,
        faster ? peer / varve : varve / peer,
        faster ? "fast" : "long",
        goal);
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
