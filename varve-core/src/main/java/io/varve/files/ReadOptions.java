package io.varve.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.VarveException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How to read files. Names are as {@link ColumnNames} gives them.
 *
 * @param renames from a header's name to its column's
 * @param ignored columns to leave out, by their name before or after renaming
 * @param encoding of text files that have no byte order mark
 * @param dateFormat a {@link DateTimeFormatter} pattern
 * @param timeZone of times that have no offset
 * @param nullText a cell that means NULL, besides the empty one
 */
public record ReadOptions(
    Map<String, String> renames,
    Set<String> ignored,
    boolean trim,
    boolean padShortRows,
    Charset encoding,
    Optional<String> dateFormat,
    Optional<Character> decimalSeparator,
    ZoneId timeZone,
    Optional<String> nullText) {
  public ReadOptions {
    renames = Map.copyOf(renames);
    ignored = Set.copyOf(ignored);
    dateFormat.ifPresent(DatePattern::check);
    if (decimalSeparator.filter(mark -> mark != '.' && mark != ',').isPresent()) {
      throw VarveException.usage(
          "'" + decimalSeparator.get() + "' is not a decimal separator",
          "give --decimal-separator . or --decimal-separator ,");
    }
  }

  public static ReadOptions defaults() {
    return new ReadOptions(
        Map.of(),
        Set.of(),
        true,
        false,
        UTF_8,
        Optional.empty(),
        Optional.empty(),
        ZoneOffset.UTC,
        Optional.empty());
  }
}
