package io.varve.engine.run;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows that are fetched on a {@link DeepStack}, since an engine computes them on the thread that
 * asks.
 */
record DeepRows(Rows rows) implements Rows {
  private static final int BATCH_ROWS = 1024;

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public Iterator<Row> iterator() {
    Iterator<Row> source = DeepStack.call(rows::iterator);
    return Stream.iterate(batch(source), batch -> !batch.isEmpty(), batch -> batch(source))
        .flatMap(List::stream)
        .iterator();
  }

  private static List<Row> batch(Iterator<Row> source) {
    return DeepStack.call(
        () -> {
          List<Row> batch = new ArrayList<>();
          while (batch.size() < BATCH_ROWS && source.hasNext()) {
            batch.add(source.next());
          }
          return batch;
        });
  }

  @Override
  public void close() {
    DeepStack.run(rows::close);
  }
}
