package io.varve.files.options;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Which header a {@code rename} or an {@code ignore} means: the one that is written just so, else
 * the one at that position, else those that make the same name.
 */
public final class HeaderMatch {
  /**
   * The characters that normalising drops, though they set {@code Change %} apart from {@code
   * Change}, or {@code _id} from {@code id}.
   */
  private static final Pattern SYMBOL = Pattern.compile("^_+|_+$|[\\p{S}%#@*&]");

  private HeaderMatch() {}

  /** For each position that one of the given spellings means, that spelling. */
  public static Map<Integer, String> among(List<String> headers, Collection<String> given) {
    Map<Integer, String> exact = new HashMap<>();
    Map<Integer, String> meant = new HashMap<>();
    List<String> names =
        given.isEmpty() ? List.of() : headers.stream().map(ColumnNames::of).toList();
    for (String spelling : new TreeSet<>(given)) {
      String name = ColumnNames.of(spelling);
      boolean written = headers.stream().map(Spaces::strip).anyMatch(spelling::equals);
      for (int i = 0; i < headers.size(); i++) {
        if (written
            ? Spaces.strip(headers.get(i)).equals(spelling)
            : !names.contains(name) && i == ColumnNames.placeholderPosition(name)) {
          exact.put(i, spelling);
        } else if (!written
            && !name.isEmpty()
            && names.get(i).equals(name)
            && (symbols(spelling).isEmpty() || areAlike(spelling, headers.get(i)))) {
          meant.put(i, spelling);
        }
      }
    }
    meant.putAll(exact);
    return meant;
  }

  /** Whether two spellings differ in nothing but letter case and what separates their words. */
  public static boolean areAlike(String a, String b) {
    return ColumnNames.of(a).equals(ColumnNames.of(b)) && symbols(a).equals(symbols(b));
  }

  /** The column that a header, or a column's own name, stands for after renaming. */
  public static String column(String spelling, Map<String, String> renames) {
    return Optional.ofNullable(renames.get(spelling))
        .or(
            () ->
                renames.entrySet().stream()
                    .filter(each -> areAlike(each.getKey(), spelling))
                    .map(Map.Entry::getValue)
                    .min(Comparator.naturalOrder()))
        .orElseGet(() -> ColumnNames.of(spelling));
  }

  public static String symbols(String header) {
    return SYMBOL
        .matcher(Spaces.strip(header))
        .results()
        .map(MatchResult::group)
        .collect(joining());
  }
}
