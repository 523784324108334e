package io.varve.table;

import io.varve.Location;
import java.util.List;

/** Some rows that were written as state. */
public record StateFiles(List<Location> paths, long rows) {
  /** As {@link DeltaTable#stateFile} takes them. */
  public List<String> names() {
    return paths.stream().map(Location::name).toList();
  }
}
