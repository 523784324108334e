package io.varve.files.problems;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Option;
import io.varve.Problem;
import io.varve.files.options.ReadOptions;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts bad rows by fault and column, and remembers the first few of each. Where bad rows are set
 * aside, it gives each its reason instead.
 */
public final class BadRows {
  public static final int EXAMPLES = 4;
  private static final int MAX_SHOWN = 60;

  private record Kind(String column, Fault fault) {}

  private record Example(long number, String value) {}

  private static final class Tally {
    final List<Example> examples = new ArrayList<>();
    long rows;
  }

  private final String source;
  private final String unit;
  private final ReadOptions options;
  private final List<String> reasons = new ArrayList<>();
  private final Map<Kind, Tally> tallies = new LinkedHashMap<>();
  private long rejected;

  /**
   * Starts with none.
   *
   * @param unit what the source's rows are numbered by, such as "line"; empty if by nothing
   */
  public BadRows(String source, String unit, ReadOptions options) {
    this.source = source;
    this.unit = unit;
    this.options = options;
  }

  /** A fault of a whole row. */
  public void add(long number, Fault fault) {
    add(number, "", "", fault);
  }

  /** A fault of one cell. */
  public void add(long number, String column, String value, Fault fault) {
    if (options.rejectBadRows() && fault.rejectable()) {
      reasons.add(sentence(column, value, fault));
      return;
    }
    Tally tally = tallies.computeIfAbsent(new Kind(column, fault), kind -> new Tally());
    if (tally.rows++ < EXAMPLES) {
      tally.examples.add(new Example(number, column.isEmpty() ? "" : quoted(value)));
    }
  }

  /** A fault of so many rows, of which these are the first. */
  public void addAll(List<Long> first, long rows, Fault fault) {
    first.forEach(number -> add(number, fault));
    requireNonNull(tallies.get(new Kind("", fault))).rows += rows - first.size();
  }

  /** Why the row whose faults were just added is rejected; null if it is a problem instead. */
  public @Nullable String takeReason() {
    if (reasons.isEmpty()) {
      return null;
    }
    String reason = String.join("; ", reasons);
    reasons.clear();
    rejected++;
    return reason;
  }

  /** How many reasons were taken. */
  public long rejected() {
    return rejected;
  }

  public static String sentence(String column, String value, Fault fault) {
    return (column.isEmpty() ? "the row" : column + " " + quoted(value)) + " " + fault.fact();
  }

  public List<Problem> problems() {
    Map<List<Long>, List<Kind>> byRows = new LinkedHashMap<>();
    tallies.forEach(
        (kind, tally) ->
            byRows
                .computeIfAbsent(
                    Stream.concat(
                            Stream.of(tally.rows), tally.examples.stream().map(Example::number))
                        .toList(),
                    unused -> new ArrayList<>())
                .add(kind));
    return byRows.values().stream().flatMap(this::problems).toList();
  }

  /** Rows that fail in many columns at once, as a line of units does, have one cause. */
  private Stream<Problem> problems(List<Kind> ofSameRows) {
    Stream<Problem> each =
        ofSameRows.stream().map(kind -> problem(kind, requireNonNull(tallies.get(kind))));
    List<String> others =
        ofSameRows.stream().skip(1).map(Kind::column).filter(name -> !name.isEmpty()).toList();
    return ofSameRows.size() <= EXAMPLES
        ? each
        : each.limit(1)
            .map(
                first ->
                    new Problem(
                        "%s; %s of the same %s fail too: %s"
                            .formatted(
                                first.fact(),
                                Words.count(others.size(), "more column"),
                                unit.isEmpty() ? "rows" : unit + "s",
                                Words.some(others)),
                        first.next()));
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
    String aside = "; " + options.syntax().of(Option.BAD_ROWS, "reject") + " sets such rows aside";
    return new Problem(
        fact, kind.fault().next() + (kind.fault().rejectable() && !unit.isEmpty() ? aside : ""));
  }

  private String place(Example example) {
    return unit.isEmpty() ? "" : unit + " " + example.number();
  }

  public static String quoted(String value) {
    return "'" + shortened(value) + "'";
  }

  /** Text that keeps a message to one line, and cannot steer a terminal. */
  public static String shortened(String value) {
    StringBuilder shown = new StringBuilder();
    value
        .codePoints()
        .limit(MAX_SHOWN)
        .forEach(c -> shown.appendCodePoint(Character.isISOControl(c) ? '·' : c));
    return shown + (shown.length() < value.length() ? "…" : "");
  }
}
