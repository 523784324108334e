package io.varve.table.log;

import io.varve.Location;
import io.varve.table.DeltaTable;
import java.util.List;

/** Some rows that were written as state. */
public record StateFiles(List<Location> paths, long rows) {
  /** As {@link DeltaTable#stateFile} takes them. */
  public List<String> names() {
    return paths.stream().map(Location::name).toList();
  }
}
