package io.varve.engine.run;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Rows that release what they were read from when they are closed. */
record ClosingRows(Rows rows, Runnable release) implements Rows {
  /** Releases at once if the rows cannot be opened. */
  static Rows of(Supplier<Rows> open, Runnable release) {
    try {
      return new ClosingRows(open.get(), release);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public Iterator<Row> iterator() {
    return rows.iterator();
  }

  @Override
  public void close() {
    try {
      rows.close();
    } finally {
      release.run();
    }
  }
}
