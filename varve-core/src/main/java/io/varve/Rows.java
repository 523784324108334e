package io.varve;

import java.util.ArrayList;
import java.util.List;

/** A result that streams from the engine. Iterate it once, and close it. */
public interface Rows extends Iterable<Row>, AutoCloseable {
  List<Column> columns();

  @Override
  void close();

  /** Reads the remaining rows into memory and closes this result. */
  default List<Row> toList() {
    try (Rows rows = this) {
      List<Row> list = new ArrayList<>();
      rows.forEach(list::add);
      return list;
    }
  }
}
