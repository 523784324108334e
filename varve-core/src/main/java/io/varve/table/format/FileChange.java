package io.varve.table.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Z-set of files, each with its deletion vector. A file may be listed more than once. */
public record FileChange(List<DataFile> added, List<DataFile> removed) {
  public FileChange negate() {
    return new FileChange(/* added= */ removed, /* removed= */ added);
  }

  /** Without the files that are both added and removed. */
  public FileChange consolidate() {
    return new FileChange(minus(added, removed), minus(removed, added));
  }

  private static List<DataFile> minus(List<DataFile> files, List<DataFile> others) {
    Map<String, Integer> owed = new HashMap<>();
    others.forEach(file -> owed.merge(file.id(), 1, Integer::sum));
    List<DataFile> left = new ArrayList<>();
    for (DataFile file : files) {
      if (owed.merge(file.id(), -1, Integer::sum) < 0) {
        left.add(file);
      }
    }
    return left;
  }

  /** The added files, and then the removed ones. */
  public List<DataFile> all() {
    return Stream.concat(added.stream(), removed.stream()).toList();
  }
}
