package io.varve.history;

import io.varve.Time;
import io.varve.files.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The files that one run has for one time.
 *
 * @param columns the data columns that each of them has
 */
record Arrival(
    Time time, Map<Delivery, List<String>> columns, Supplier<Optional<Population>> reader) {
  /** The column of a row's file, in what {@link #read} returns. */
  static final String FILE = "(file)";

  List<Delivery> files() {
    return List.copyOf(columns.keySet());
  }

  List<String> allColumns() {
    return columns.values().stream().flatMap(List::stream).distinct().toList();
  }

  /**
   * The data columns, the controls, the line and the file of each row, duplicates and all. Empty if
   * the files have problems, which are then noted.
   */
  Optional<Population> read() {
    return reader.get();
  }

  @Override
  public String toString() {
    List<Delivery> files = files();
    String more = files.size() == 1 ? "" : " and " + (files.size() - 1) + " more";
    return "the snapshot of " + time + " (" + files.get(0).path() + more + ")";
  }
}
