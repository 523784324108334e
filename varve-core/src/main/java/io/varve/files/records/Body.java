package io.varve.files.records;

import io.varve.files.options.ColumnNames;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The data records below a header. It skips or flags the lines that are not data: empty rows, a
 * rule under the header, the header again, and a footer.
 */
public final class Body implements LineSource {

  private static final Pattern RULE = Pattern.compile("[-=+ ]*");
  private static final Fault SECOND_HEADER =
      Fault.beyondRow(
          "looks like another header", "remove it, or save each table as a file of its own");

  private final LineSource lines;
  private final List<String> names;
  private final Set<String> headers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final int firstNamed;
  private final Footers ahead;
  private boolean afterGap;
  private boolean started;
  private boolean ended;

  /** Takes the lines after the header. */
  public Body(LineSource lines, HeaderNames naming, ReadOptions options) {
    this.lines = lines.withoutLast(options.forms().footerRows());
    names = named(naming.headers());
    headers.addAll(naming.headers());
    ahead = new Footers(names.size(), !options.lenient());
    firstNamed = naming.names().isEmpty() ? 0 : naming.position(naming.names().get(0));
  }

  /** The next record that is data or has a fault, or null at the end. */
  @Override
  public @Nullable Line next() throws IOException {
    while (!ended && !ahead.hasData()) {
      Line line = lines.next();
      if (line == null) {
        ended = true;
        ahead.end();
      } else if (line.isEmpty()) {
        afterGap = started;
      } else {
        if (started || !isRule(line)) {
          take(line);
        }
        started = true;
        afterGap = false;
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
      ahead.add(line, afterGap);
      return;
    }
    List<String> cells = named(line.texts());
    if (!cells.equals(names) || names.size() == 1) {
      ahead.add(cells.containsAll(names) ? line.with(SECOND_HEADER) : line, afterGap);
    }
  }

  private static List<String> named(List<String> cells) {
    return cells.stream().map(ColumnNames::of).filter(name -> !name.isEmpty()).toList();
  }
}
