package io.varve.files.records;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What some rows of a table look like, in any language: how full they are, and what their cells
 * hold.
 */
final class RowShapes {
  /** A sign or a bracketed number before text, a colon after a word, or the end of a sentence. */
  private static final Pattern MARKED =
      Pattern.compile(
          "(?s)(?:[*†‡§※©•¹²³⁴⁵⁶⁷⁸⁹]|[#(\\[]\\w{0,2}[)\\]]? ?\\p{L}|\\w{1,2}\\) |[-=_]{3}).*|.*\\p{L} ?(?::(?: .*)?|[：。].*)");

  /** So many characters are enough to tell a key from a note. */
  private static final int MOST_CHARACTERS = 400;

  /**
   * How a cell differs from all those of its column.
   *
   * @param marked it has the punctuation of a note
   * @param sentence it is a sentence, where they are names or codes
   * @param label it has letters and no digit, where each of them has a digit
   * @param longer it is much longer, or has more words
   */
  record Oddity(boolean marked, boolean sentence, boolean label, boolean longer) {}

  private static final class Cells {
    int words;
    int length;
    boolean marked;
    boolean digitless;
  }

  private final List<Cells> columns = new ArrayList<>();
  private int rows;
  private int gaps;
  private int fewestFilled = Integer.MAX_VALUE;

  void add(Line line, boolean afterGap) {
    int filled = 0;
    for (int i = 0; i < line.size(); i++) {
      String cell = line.cell(i);
      if (cell != null) {
        String text = start(cell);
        Cells cells = column(i);
        cells.words = Math.max(cells.words, words(text).size());
        cells.length = Math.max(cells.length, text.length());
        cells.marked = cells.marked || MARKED.matcher(text).matches();
        cells.digitless |= !hasDigit(text);
        filled++;
      }
    }
    rows++;
    gaps += afterGap ? 1 : 0;
    fewestFilled = Math.min(fewestFilled, filled);
  }

  int rows() {
    return rows;
  }

  /** Whether empty rows are usual between these, and so set nothing off. */
  boolean isSpaced() {
    return gaps > 0 && 2 * gaps >= rows - 1;
  }

  boolean hasLoneCells() {
    return fewestFilled == 1;
  }

  /** Whether each has more filled cells than so many. */
  boolean isFullerThan(int filled) {
    return fewestFilled > filled;
  }

  Oddity oddity(int column, String cell) {
    String text = start(cell);
    Cells cells = column(column);
    List<String> words = words(text);
    long lower = words.stream().filter(word -> Character.isLowerCase(word.charAt(0))).count();
    boolean letters = text.codePoints().anyMatch(Character::isLetter);
    // Some scripts put no spaces between their words.
    boolean unspaced =
        text.codePoints().filter(c -> Character.getType(c) == Character.OTHER_LETTER).count()
            >= Math.max(8, 2L * cells.length);
    boolean stop = words.size() > 1 && lower > 0 && text.endsWith(".");
    boolean sentence =
        unspaced
            || (letters
                && words.size() > cells.words
                && words.size() >= 3
                && (lower >= 2 || stop || words.size() >= cells.words + 3));
    return new Oddity(
        !cells.marked && MARKED.matcher(text).matches(),
        sentence,
        letters && !hasDigit(text) && cells.length > 0 && !cells.digitless,
        letters && (words.size() > cells.words || text.length() >= 2 * cells.length + 2));
  }

  private Cells column(int position) {
    while (columns.size() <= position) {
      columns.add(new Cells());
    }
    return columns.get(position);
  }

  private static String start(String cell) {
    return cell.substring(0, Math.min(cell.length(), MOST_CHARACTERS)).strip();
  }

  private static List<String> words(String text) {
    return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
  }

  private static boolean hasDigit(String text) {
    return text.chars().anyMatch(Character::isDigit);
  }
}
