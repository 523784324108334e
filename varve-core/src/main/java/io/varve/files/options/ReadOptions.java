package io.varve.files.options;

import io.varve.files.FileFingerprint;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How to read files, as {@link GivenOptions#reading} gives it.
 *
 * @param renames from a header, as {@link HeaderMatch} finds it, to its column's name
 * @param ignored headers to leave out, or columns by their name after renaming
 * @param encoding of text files that have no byte order mark
 * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern
 * @param timeZone of times that have no offset
 * @param nullTexts cells that mean NULL, besides the empty one
 * @param sheet of workbooks
 * @param lenient whether to read as a file's {@link FileFingerprint#isLenient lenient} load did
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
    Set<String> nullTexts,
    Optional<String> sheet,
    Quoting quoting,
    boolean lenient,
    OptionSyntax syntax,
    ValueForms forms) {
  public ReadOptions {
    renames = Map.copyOf(renames);
    ignored = Set.copyOf(ignored);
    dateFormat.ifPresent(pattern -> DatePattern.check(pattern, syntax));
  }

  public static ReadOptions defaults() {
    return new GivenOptions(Map.of()).reading(Map.of(), Set.of());
  }

  /** The same, for values that cannot be set aside, such as a key that the user asks for. */
  public ReadOptions failingOnBadRows() {
    return with(false, lenient);
  }

  public ReadOptions asLenient() {
    return with(rejectBadRows, true);
  }

  private ReadOptions with(boolean rejecting, boolean leniently) {
    return new ReadOptions(
        renames,
        ignored,
        trim,
        padShortRows,
        rejecting,
        encoding,
        dateFormat,
        decimalSeparator,
        timeZone,
        nullTexts,
        sheet,
        quoting,
        leniently,
        syntax,
        forms);
  }

  /** Whether a column is left out by this name, or one like it. */
  public boolean ignores(String name) {
    return ignored.stream().anyMatch(each -> HeaderMatch.areAlike(each, name));
  }

  /** The column that a folder's key gives, unless it is left out. */
  public Optional<String> columnOf(String key) {
    String name = HeaderMatch.column(key, renames);
    return ignores(key) || ignores(name) ? Optional.empty() : Optional.of(name);
  }

  public boolean isNull(String cell) {
    return !nullTexts.isEmpty() && nullTexts.contains(cell);
  }
}
