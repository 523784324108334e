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
}
