package io.varve.table;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Decides whether a table uses deletion vectors, where a transaction was not told. */
final class VectorChoice {
  /** Below this, rewriting a file is cheap, and more readers can open a table without vectors. */
  private static final long ROWS_FOR_DELETION_VECTORS = 100_000;

  private Optional<String> note = Optional.empty();
  private boolean given;

  /** With a property set. The change feed brings vectors along, because they keep it exact. */
  Metadata withProperty(Metadata metadata, Map.Entry<String, String> property) {
    Metadata next = metadata.withProperty(property.getKey(), property.getValue());
    given |= property.getKey().equals(TableProperties.DELETION_VECTORS);
    return property.equals(Map.entry(TableProperties.CHANGE_FEED, "true")) && !given
        ? next.withProperty(TableProperties.DELETION_VECTORS, "true")
        : next;
  }

  /** After a write to a table that had no rows. */
  Metadata afterFilling(Metadata metadata, String table, long rows) {
    if (rows == 0 || metadata.properties().containsKey(TableProperties.DELETION_VECTORS)) {
      return metadata;
    }
    boolean on = rows >= ROWS_FOR_DELETION_VECTORS || metadata.isOn(TableProperties.CHANGE_FEED);
    if (on) {
      note =
          Optional.of(
              String.format(
                  Locale.ROOT,
                  "%s has %,d rows, so it uses deletion vectors, which some readers refuse; to opt"
                      + " out, create it with --deletion-vectors false or the table property %s = false",
                  table,
                  rows,
                  TableProperties.DELETION_VECTORS));
    }
    return metadata.withProperty(TableProperties.DELETION_VECTORS, String.valueOf(on));
  }

  /** What to tell the user once the choice is committed. */
  Optional<String> note() {
    return note;
  }
}
