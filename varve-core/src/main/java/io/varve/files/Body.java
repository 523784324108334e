package io.varve.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The records below a header, told apart from what only looks like them: empty rows, a rule under
 * the header, the header again, and a footer.
 */
final class Body implements LineSource {
  private static final int MAX_FOOTER_LINES = 6;
  private static final Pattern RULE = Pattern.compile("[-=+ ]*");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(?:grand |sub-?)?(?:totals?|sum|summe|gesamt)(?: \\w+)?:?");
  private static final Pattern AMOUNT = Pattern.compile("[^\\p{L}]*");
  private static final Pattern REMARK =
      Pattern.compile(
          "(?is)[-*#=( ]*(?:[\\d,.]+ (?:rows?|records?)\\b|end of |eof$"
              + "|(?:report )?(?:generated|exported|printed|created)(?::| on | at | by | \\d)"
              + "|(?:source|notes?|totals?|rows|records|(?:row|record) count) ?:).*");

  private static final Fault FOOTER =
      new Fault(
          "looks like a footer, not like data",
          "remove it; or, if it is data, move it above the other rows");
  private static final Fault SECOND_HEADER =
      Fault.beyondRow(
          "looks like another header", "remove it, or save each table as a file of its own");

  private final LineSource lines;
  private final List<String> names;
  private final Set<String> headers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final int firstNamed;
  private final Deque<Line> ahead = new ArrayDeque<>();
  private boolean started;
  private boolean ended;

  /** Takes the lines after the header. */
  Body(LineSource lines, Naming naming) {
    this.lines = lines;
    names = named(naming.headers());
    headers.addAll(naming.headers());
    firstNamed = naming.names().isEmpty() ? 0 : naming.position(naming.names().get(0));
  }

  /** The next record that is data or has a fault, or null at the end. */
  @Override
  public @Nullable Line next() throws IOException {
    while (!ended && ahead.size() <= MAX_FOOTER_LINES) {
      Line line = lines.next();
      if (line == null) {
        ended = true;
        markFooter();
      } else if (!line.isEmpty()) {
        if (started || !isRule(line)) {
          take(line);
        }
        started = true;
      }
    }
    return ahead.poll();
  }

  /** Database shells underline their headers. */
  private static boolean isRule(Line line) {
    List<String> cells = line.texts();
    return cells.stream().allMatch(cell -> RULE.matcher(cell).matches())
        && cells.stream().anyMatch(cell -> cell.contains("---") || cell.contains("==="));
  }

  /** Joined files repeat their header, which is harmless only if the columns stay in place. */
  private void take(Line line) {
    String cell = line.cell(firstNamed);
    if (cell == null || !headers.contains(Spaces.strip(cell))) {
      ahead.add(line);
      return;
    }
    List<String> cells = named(line.texts());
    if (!cells.equals(names) || names.size() == 1) {
      ahead.add(cells.containsAll(names) ? line.with(SECOND_HEADER) : line);
    }
  }

  private static List<String> named(List<String> cells) {
    return cells.stream().map(ColumnNames::of).filter(name -> !name.isEmpty()).toList();
  }

  private void markFooter() {
    Deque<Line> footer = new ArrayDeque<>();
    while (!ahead.isEmpty() && isFooter(ahead.getLast())) {
      footer.push(ahead.removeLast());
    }
    footer.forEach(line -> ahead.add(line.with(FOOTER)));
  }

  /** "Total" and then only amounts, or a remark such as "12 rows" with most of its row empty. */
  private boolean isFooter(Line line) {
    List<String> filled = line.texts().stream().filter(cell -> !cell.isBlank()).toList();
    if (filled.isEmpty()) {
      return false;
    }
    String first = filled.get(0).strip();
    return TOTAL.matcher(first).matches()
        ? filled.stream().skip(1).allMatch(cell -> AMOUNT.matcher(cell).matches())
        : REMARK.matcher(first).matches() && filled.size() <= Math.max(1, names.size() / 2);
  }
}
