package io.varve.text;

import static java.util.stream.Collectors.joining;

import io.varve.Row;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** Pieces of messages. */
public final class Words {
  private Words() {}

  /** "1 row", "1,200 rows". */
  public static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  /** The first few, and how many more there are. */
  public static String some(Collection<?> things) {
    int shown = 3;
    String first = things.stream().limit(shown).map(String::valueOf).collect(joining(", "));
    return things.size() <= shown ? first : first + " and " + (things.size() - shown) + " more";
  }

  /** "id=7, note=NULL". */
  public static String row(Row row) {
    return IntStream.range(0, row.columns().size())
        .mapToObj(
            i ->
                row.columns().get(i).name() + "=" + Objects.requireNonNullElse(row.text(i), "NULL"))
        .collect(joining(", "));
  }

  /** The number of edits between two names in any letter case. Swapping neighbours is one edit. */
  public static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        int best = Math.max(i, j);
        if (i > 0 && j > 0) {
          int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          best = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        }
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          best = Math.min(best, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = best;
      }
    }
    return edits[a.length()][b.length()];
  }
}
