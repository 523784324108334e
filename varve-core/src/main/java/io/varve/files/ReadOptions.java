package io.varve.files;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How to read files, as {@link GivenOptions#reading} gives it. Names are as {@link ColumnNames}
 * gives them.
 *
 * @param renames from a header's name to its column's
 * @param ignored columns to leave out, by their name before or after renaming
 * @param encoding of text files that have no byte order mark
 * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern
 * @param timeZone of times that have no offset
 * @param nullText a cell that means NULL, besides the empty one
 * @param sheet of workbooks
 */
public record ReadOptions(
    Map<String, String> renames,
    Set<String> ignored,
    boolean trim,
    boolean padShortRows,
    boolean rejectBadRows,
    Charset encoding,
    Optional<String> dateFormat,
    Optional<Character> decimalSeparator,
    ZoneId timeZone,
    Optional<String> nullText,
    Optional<String> sheet,
    Spelling spelling) {
  public ReadOptions {
    renames = Map.copyOf(renames);
    ignored = Set.copyOf(ignored);
    dateFormat.ifPresent(pattern -> DatePattern.check(pattern, spelling));
  }

  public static ReadOptions defaults() {
    return new GivenOptions(Map.of()).reading(Map.of(), Set.of());
  }

  /** The same, for values that cannot be set aside, such as a key that the user asks for. */
  public ReadOptions failingOnBadRows() {
    return new ReadOptions(
        renames,
        ignored,
        trim,
        padShortRows,
        false,
        encoding,
        dateFormat,
        decimalSeparator,
        timeZone,
        nullText,
        sheet,
        spelling);
  }
}
