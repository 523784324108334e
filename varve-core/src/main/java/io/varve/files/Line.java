package io.varve.files;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One record of a text file, which quoted line ends may spread over several lines. */
final class Line {
  private final long number;
  private final @Nullable String[] cells;
  private final @Nullable Fault fault;

  Line(long number, @Nullable String[] cells) {
    this(number, cells, null);
  }

  private Line(long number, @Nullable String[] cells, @Nullable Fault fault) {
    this.fault = fault;
    this.number = number;
    this.cells = cells;
  }

  /** Where it starts, from 1. */
  long number() {
    return number;
  }

  /** Why it is not a row of data, if that is known before its cells are converted. */
  @Nullable Fault fault() {
    return fault;
  }

  Line with(Fault found) {
    return new Line(number, cells, found);
  }

  int size() {
    return cells.length;
  }

  /** Null for a cell that is empty, or that the line does not have. */
  @Nullable String cell(int position) {
    return position >= 0 && position < cells.length ? cells[position] : null;
  }

  boolean isEmpty() {
    for (String cell : cells) {
      if (cell != null) {
        return false;
      }
    }
    return true;
  }

  /** Every cell, with "" for an empty one. */
  List<String> texts() {
    return Stream.of(cells).map(cell -> cell == null ? "" : cell).toList();
  }
}
