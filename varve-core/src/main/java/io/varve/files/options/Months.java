package io.varve.files.options;

import java.util.List;
import java.util.Locale;

/** Months by number or by English name. */
public final class Months {
  /** A regular expression without groups, to be matched in any letter case. */
  public static final String NAME =
      "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

  private static final List<String> SHORT =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  private Months() {}

  /** The number that digits, or a match of {@link #NAME}, stand for. */
  public static int of(String month) {
    return Character.isDigit(month.charAt(0))
        ? Integer.parseInt(month)
        : SHORT.indexOf(month.substring(0, 3).toLowerCase(Locale.ROOT)) + 1;
  }
}
