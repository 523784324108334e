package io.varve.files;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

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
  static Optional<String> closest(String name, Collection<String> candidates) {
    int slips = name.length() < 3 ? 0 : name.length() < 5 ? 1 : 2;
    return candidates.stream()
        .filter(other -> Math.abs(other.length() - name.length()) <= slips)
        .filter(other -> distance(name, other) <= slips)
        .min(Comparator.comparingInt(other -> distance(name, other)))
        .or(
            () ->
                candidates.stream()
                    .filter(other -> hasWords(other, name) || hasWords(name, other))
                    .findFirst());
  }

  private static boolean hasWords(String whole, String part) {
    return ("_" + whole + "_").contains("_" + part + "_");
  }

  /** Levenshtein's. */
  private static int distance(String a, String b) {
    int[] costs = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int diagonal = costs[0]++;
      for (int j = 0; j < b.length(); j++) {
        int replaced = diagonal + (a.charAt(i) == b.charAt(j) ? 0 : 1);
        diagonal = costs[j + 1];
        costs[j + 1] = Math.min(replaced, Math.min(costs[j], costs[j + 1]) + 1);
      }
    }
    return costs[b.length()];
  }

  static String placeholder(int position) {
    return "column_" + (position + 1);
  }

  /** The position that a name such as column_1 stands for; or -1. */
  static int placeholderPosition(String name) {
    return name.matches("column_\\d{1,4}")
        ? Integer.parseInt(name.substring("column_".length())) - 1
        : -1;
  }
}
