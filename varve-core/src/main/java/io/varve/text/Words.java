package io.varve.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;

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
}
