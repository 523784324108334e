package io.varve.engine.run;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.plan.IntervalStorage;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;

/** A result that has intervals, which the engine gives as their {@link IntervalStorage}. */
record IntervalRows(Rows stored, List<Column> columns) implements Rows {
  @Override
  public Iterator<Row> iterator() {
    Type type = new Type.Struct(columns);
    return StreamSupport.stream(stored.spliterator(), false)
        .map(row -> (Row) requireNonNull(IntervalStorage.restored(row, type)))
        .iterator();
  }

  @Override
  public void close() {
    stored.close();
  }
}
