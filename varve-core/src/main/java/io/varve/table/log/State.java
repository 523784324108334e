package io.varve.table.log;

import io.varve.Location;
import io.varve.table.write.Transaction;
import java.util.List;

/**
 * What a table's owner keeps with a version, beside its rows.
 *
 * @param document the owner's JSON, or "" if there is none
 * @param files the Parquet files that the version keeps, each from {@link Transaction#writeState}
 */
public record State(String document, List<Location> files) {
  public State {
    files = List.copyOf(files);
  }

  public static State empty() {
    return new State("", List.of());
  }
}
