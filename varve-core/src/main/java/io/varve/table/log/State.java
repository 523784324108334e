package io.varve.table.log;

import io.varve.Location;
import java.util.List;

/**
 * What a table's owner keeps with a version, beside its rows.
 *
 * @param document the owner's JSON, or "" if there is none
 * @param files the state files that the version keeps
 */
public record State(String document, List<Location> files) {
  public State {
    files = List.copyOf(files);
  }

  public static State empty() {
    return new State("", List.of());
  }
}
