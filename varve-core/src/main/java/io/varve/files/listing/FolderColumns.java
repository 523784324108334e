package io.varve.files.listing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ListedFile;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that {@code key=value} folders give a file, as Hive and Spark write them. */
public final class FolderColumns {
  private static final Pattern PAIR = Pattern.compile("([^=]+)=(.*)", Pattern.DOTALL);
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Folders that only sort files by when they were written. */
  private static final Pattern CALENDAR =
      Pattern.compile(
          "(?i)(?:date|dt|ds|day|time|timestamp|ts)=(?:19|20)\\d\\d-?\\d\\d-?\\d\\d.*|hour=\\d\\d?");

  private FolderColumns() {}

  /**
   * The values by their keys, for a history.
   *
   * @param time the file's, unless its rows have their own
   * @param named whether the user has named a key as a column, which it then is in any case
   */
  public static Map<String, @Nullable String> of(
      ListedFile file, FileTimes times, Optional<Time> time, Predicate<String> named) {
    List<String> pairs = pairs(file);
    if (pairs.isEmpty()) {
      return Map.of();
    }
    Set<String> ofTime =
        time.map(known -> times.spelling(file, known)).orElseGet(() -> FileTimes.spreadOver(file));
    Map<String, @Nullable String> columns = new LinkedHashMap<>();
    for (String folder : pairs) {
      String key = decoded(folder.substring(0, folder.indexOf('=')), file);
      String value = folder.substring(folder.indexOf('=') + 1);
      boolean isTime =
          ofTime.contains(folder)
              || time.map(known -> isPartOf(folder, known))
                  .orElseGet(() -> CALENDAR.matcher(folder).matches());
      if (!ColumnNames.of(key).isEmpty() && (!isTime || named.test(key))) {
        columns.put(key, value.isEmpty() || value.equals(NULL) ? null : decoded(value, file));
      }
    }
    return columns;
  }

  /** The keys of the folders at and above the given one, which the user chose rather than found. */
  public static Set<String> given(ListedFile file) {
    return file.names().subList(0, file.top() + 1).stream()
        .filter(name -> PAIR.matcher(name).matches())
        .map(name -> decoded(name.substring(0, name.indexOf('=')), file))
        .collect(toSet());
  }

  /** Those below the given folder, and the unbroken row of them that ends with it. */
  private static List<String> pairs(ListedFile file) {
    List<String> names = file.names();
    int first = Math.min(file.top() + 1, names.size() - 1);
    while (first > 0 && PAIR.matcher(names.get(first - 1)).matches()) {
      first--;
    }
    return names.subList(first, names.size() - 1).stream().filter(PAIR.asMatchPredicate()).toList();
  }

  private static boolean isPartOf(String folder, Time time) {
    OffsetDateTime at = time.instant().atOffset(ZoneOffset.UTC);
    String hour = time.type().equals(Type.DATE) ? "" : "|hour=0?" + at.getHour();
    return folder.matches(
        "(?i)year=%d|month=0?%d|day=0?%d%s"
            .formatted(at.getYear(), at.getMonthValue(), at.getDayOfMonth(), hour));
  }

  private static String decoded(String text, ListedFile file) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run -> {
              try {
                byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
                return Matcher.quoteReplacement(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
              } catch (CharacterCodingException e) {
                throw VarveException.data(
                    "a folder of "
                        + file.path()
                        + " has '"
                        + run.group()
                        + "', which is not UTF-8 text",
                    "rename the folder; a percent sign itself is written %25");
              }
            });
  }
}
