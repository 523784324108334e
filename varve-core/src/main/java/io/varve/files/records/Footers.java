package io.varve.files.records;

import static java.util.Objects.requireNonNullElse;

import io.varve.files.problems.Fault;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a table's last rows, and at its end marks those that are notes or totals. They are
 * recognised by their position, and by a shape that the rows above them do not have.
 */
public final class Footers {
  private static final int MOST_ROWS = 100;
  private static final int FEWEST_ROWS = 6;
  private static final int MOST_CHARACTERS = 1 << 20;

  /** So many first rows, and those held back, show what the table's rows look like. */
  private static final int SAMPLE_ROWS = 1000;

  private static final Pattern AMOUNT = Pattern.compile("[^\\p{L}]*");

  // These words are footers even where no row above shows another shape.
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(?:grand |sub-?)?(?:totals?|sum|summe|gesamt)(?: \\w+)?:?");
  private static final Pattern REMARK =
      Pattern.compile(
          "(?is)[-*#=( ]*(?:[\\d,.]+ (?:rows?|records?)\\b|end of |eof$"
              + "|(?:report )?(?:generated|exported|printed|created)(?::| on | at | by | \\d)"
              + "|(?:source|notes?|totals?|rows|records|(?:row|record) count) ?:).*");

  private static final Fault FOOTER =
      new Fault(
          "looks like a footer, not like data",
          "remove it, or pass over it with the option skip_footer; or, if it is data, move it above the other rows");

  private record HeldBack(Line line, boolean afterGap, int characters) {}

  private final int width;
  private final boolean byShape;
  private final Deque<HeldBack> last = new ArrayDeque<>();
  private final RowShapes above = new RowShapes();
  private long characters;
  private boolean ended;

  /** For a table of so many named columns. */
  public Footers(int width, boolean byShape) {
    this.width = width;
    this.byShape = byShape;
  }

  /**
   * Takes the next row.
   *
   * @param afterGap whether an empty row came before it
   */
  public void add(Line line, boolean afterGap) {
    HeldBack row = new HeldBack(line, afterGap, line.characters());
    last.add(row);
    characters += row.characters();
  }

  /** Whether the first row held back is too far from the end to be a footer. */
  boolean hasData() {
    return last.size() > (characters > MOST_CHARACTERS || !byShape ? FEWEST_ROWS : MOST_ROWS);
  }

  /** The first row held back, or null. */
  public @Nullable Line poll() {
    HeldBack row = last.poll();
    if (row == null) {
      return null;
    } else if (!ended && above.rows() < SAMPLE_ROWS) {
      above.add(row.line(), row.afterGap());
    }
    characters -= row.characters();
    return row.line();
  }

  /** Marks the footer, now that no row follows. */
  public void end() {
    ended = true;
    List<HeldBack> rows = List.copyOf(last);
    int first = 0;
    for (; first < rows.size() && !isFooter(rows.subList(first, rows.size())); first++) {
      above.add(rows.get(first).line(), rows.get(first).afterGap());
    }
    last.clear();
    for (int i = 0; i < rows.size(); i++) {
      HeldBack row = rows.get(i);
      Fault fault = row.line().fault();
      boolean stays = i < first || (byShape && fault != null);
      last.add(
          stays ? row : new HeldBack(row.line().with(FOOTER), row.afterGap(), row.characters()));
    }
  }

  /** The first row must be plainly no data. A note may then run on over rows of one cell. */
  private boolean isFooter(List<HeldBack> rows) {
    boolean setOff = rows.get(0).afterGap() && !above.isSpaced();
    return isNote(rows.get(0).line(), setOff)
        && rows.stream()
            .skip(1)
            .allMatch(
                row ->
                    isNote(row.line(), setOff || row.afterGap())
                        || (byShape
                            && width > 1
                            && !above.hasLoneCells()
                            && filled(row.line()).size() == 1));
  }

  private boolean isNote(Line line, boolean setOff) {
    List<String> filled = filled(line);
    if (filled.isEmpty()) {
      return false;
    }
    String first = filled.get(0);
    boolean amounts = filled.stream().skip(1).allMatch(cell -> AMOUNT.matcher(cell).matches());
    boolean sparse = filled.size() <= Math.max(1, width / 2);
    if (TOTAL.matcher(first).matches() ? amounts : sparse && REMARK.matcher(first).matches()) {
      return true;
    } else if (!byShape || above.rows() == 0) {
      return false;
    }
    int column =
        IntStream.range(0, line.size())
            .filter(i -> !requireNonNullElse(line.cell(i), "").isBlank())
            .findFirst()
            .orElseThrow();
    RowShapes.Oddity odd = above.oddity(column, first);
    boolean thin = width > 1 && above.isFullerThan(filled.size());
    if (odd.marked() && (odd.sentence() || (setOff && odd.longer()))) {
      return true;
    } else if (setOff) {
      return odd.sentence()
          || (sparse && (odd.marked() || (width > 1 && odd.longer())))
          || (width > 1 && odd.label() && amounts)
          || (thin && odd.marked());
    }
    return width > 1
        && ((sparse && (odd.marked() || odd.sentence())) || (thin && odd.label() && amounts));
  }

  private static List<String> filled(Line line) {
    return line.texts().stream().filter(cell -> !cell.isBlank()).map(String::strip).toList();
  }
}
