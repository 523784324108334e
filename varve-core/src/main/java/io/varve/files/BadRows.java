package io.varve.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Counts bad rows by fault and column, and remembers the first few of each. */
final class BadRows {
  static final int EXAMPLES = 4;
  private static final int MAX_SHOWN = 60;

  private record Kind(String column, Fault fault) {}

  private record Example(long number, String value) {}

  private static final class Tally {
    final List<Example> examples = new ArrayList<>();
    long rows;
  }

  private final String source;
  private final String unit;
  private final Map<Kind, Tally> tallies = new LinkedHashMap<>();

  /**
   * Starts with none.
   *
   * @param unit what the source's rows are numbered by, such as "line"; empty if by nothing
   */
  BadRows(String source, String unit) {
    this.source = source;
    this.unit = unit;
  }

  /** A fault of a whole row. */
  void add(long number, Fault fault) {
    add(number, "", "", fault);
  }

  /** A fault of one cell. */
  void add(long number, String column, String value, Fault fault) {
    Tally tally = tallies.computeIfAbsent(new Kind(column, fault), kind -> new Tally());
    if (tally.rows++ < EXAMPLES) {
      tally.examples.add(new Example(number, column.isEmpty() ? "" : quoted(value)));
    }
  }

  /** A fault of so many rows, of which these are the first. */
  void addAll(List<Long> first, long rows, Fault fault) {
    first.forEach(number -> add(number, fault));
    requireNonNull(tallies.get(new Kind("", fault))).rows += rows - first.size();
  }

  List<Problem> problems() {
    return tallies.entrySet().stream()
        .map(entry -> problem(entry.getKey(), entry.getValue()))
        .toList();
  }

  private Problem problem(Kind kind, Tally tally) {
    Example first = tally.examples.get(0);
    String subject = kind.column().isEmpty() ? "the row" : kind.column() + " " + first.value();
    String fact =
        "%s: %s %s".formatted((source + " " + place(first)).strip(), subject, kind.fault().fact());
    if (tally.rows > 1) {
      fact +=
          String.format(
              Locale.ROOT,
              "; %,d rows in all, next %s",
              tally.rows,
              tally.examples.stream()
                  .skip(1)
                  .map(example -> (place(example) + " " + example.value()).strip())
                  .collect(joining(", ")));
    }
    return new Problem(fact, kind.fault().next());
  }

  private String place(Example example) {
    return unit.isEmpty() ? "" : unit + " " + example.number();
  }

  static String quoted(String value) {
    return "'" + shortened(value) + "'";
  }

  /** Text that keeps a message to one line, and cannot steer a terminal. */
  static String shortened(String value) {
    StringBuilder shown = new StringBuilder();
    value
        .codePoints()
        .limit(MAX_SHOWN)
        .forEach(c -> shown.appendCodePoint(Character.isISOControl(c) ? '·' : c));
    return shown + (shown.length() < value.length() ? "…" : "");
  }
}
