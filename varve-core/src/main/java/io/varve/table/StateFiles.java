package io.varve.table;

import java.nio.file.Path;
import java.util.List;

/** Some rows that were written as state. */
public record StateFiles(List<Path> paths, long rows) {
  /** As {@link DeltaTable#stateFile} takes them. */
  public List<String> names() {
    return paths.stream().map(path -> String.valueOf(path.getFileName())).toList();
  }
}
