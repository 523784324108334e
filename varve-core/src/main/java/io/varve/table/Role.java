package io.varve.table;

import java.util.Locale;
import java.util.stream.Stream;

/** What a Delta table is to Varve. */
public enum Role {
  TABLE,
  HISTORY,
  VIEW;

  private static final String PROPERTY = "varve.kind";

  public static Role of(TableVersion table) {
    String stored = table.properties().get(PROPERTY);
    return Stream.of(values())
        .filter(role -> role.toString().equals(stored))
        .findFirst()
        .orElse(TABLE);
  }

  public void record(Transaction commit) {
    commit.setProperty(PROPERTY, toString());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
