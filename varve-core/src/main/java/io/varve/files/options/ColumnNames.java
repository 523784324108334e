package io.varve.files.options;

import static java.util.stream.Collectors.joining;

import io.varve.text.Words;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Column names as Varve stores them. */
public final class ColumnNames {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}][\\p{L}\\p{Nd}\\p{M}]*");

  private ColumnNames() {}

  /**
   * Lower case, with each run of other characters than letters and digits turned into {@code _},
   * and none at either end. Empty if the header has no letter or digit.
   */
  public static String of(String header) {
    String lower = Normalizer.normalize(header.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    return WORD.matcher(lower).results().map(word -> word.group()).collect(joining("_"));
  }

  /** The candidate that a name most likely means: a slip away, or the same with more words. */
  public static Optional<String> closest(String name, Collection<String> candidates) {
    int slips = name.length() < 3 ? 0 : name.length() < 5 ? 1 : 2;
    return candidates.stream()
        .filter(other -> Math.abs(other.length() - name.length()) <= slips)
        .filter(other -> Words.distance(name, other) <= slips)
        .min(Comparator.comparingInt(other -> Words.distance(name, other)))
        .or(
            () ->
                candidates.stream()
                    .filter(other -> hasWords(other, name) || hasWords(name, other))
                    .findFirst());
  }

  private static boolean hasWords(String whole, String part) {
    return ("_" + whole + "_").contains("_" + part + "_");
  }

  public static String placeholder(int position) {
    return "column_" + (position + 1);
  }

  /** The position that a name such as column_1 stands for; or -1. */
  public static int placeholderPosition(String name) {
    return name.matches("column_\\d{1,4}")
        ? Integer.parseInt(name.substring("column_".length())) - 1
        : -1;
  }
}
