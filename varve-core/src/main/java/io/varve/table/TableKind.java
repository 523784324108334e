package io.varve.table;

import io.varve.VarveException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a Delta table is to Varve. */
public enum TableKind {
  TABLE,
  HISTORY,
  VIEW;

  public static final String PROPERTY = "varve.kind";

  public static TableKind of(TableVersion table) {
    return of(table.table().name(), table.properties());
  }

  /** Refuses a kind from a later release, whose rows a write to a plain table would corrupt. */
  static TableKind of(String table, Map<String, String> properties) {
    String stored = properties.getOrDefault(PROPERTY, TABLE.toString());
    return Stream.of(values())
        .filter(kind -> kind.toString().equals(stored))
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    "%s is of the kind '%s', which this Varve does not know"
                        .formatted(table, stored),
                    "upgrade Varve"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
