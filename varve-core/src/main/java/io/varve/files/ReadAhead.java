package io.varve.files;

import io.varve.VarveException;
import io.varve.engine.RowSink;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes rows on a thread of their own, while the session's thread hands them to the engine. */
final class ReadAhead implements RowSink {
  /** Roughly, so that a few batches of long rows fit in memory. */
  private static final int BATCH_BYTES = 1 << 18;

  private static final int CELL_BYTES = 32;

  /** No rows end the stream. */
  private record Batch(List<@Nullable Object[]> rows, @Nullable Throwable failure) {}

  private final BlockingQueue<Batch> queue = new ArrayBlockingQueue<>(4);
  private List<@Nullable Object[]> rows = new ArrayList<>();
  private int bytes;
  private volatile boolean abandoned;

  private ReadAhead() {}

  /** Like {@code source.accept(sink)}, failures included. The source has ended when this does. */
  static void feed(Consumer<RowSink> source, RowSink sink) {
    ReadAhead ahead = new ReadAhead();
    Thread reader = new Thread(() -> ahead.produce(source), "varve-read");
    reader.setDaemon(true);
    reader.start();
    try {
      try {
        ahead.consume(sink);
      } finally {
        ahead.abandoned = true;
        ahead.queue.clear();
        reader.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw VarveException.retry("reading was interrupted", e);
    }
  }

  private void consume(RowSink sink) throws InterruptedException {
    Batch batch = queue.take();
    for (; !batch.rows().isEmpty(); batch = queue.take()) {
      batch.rows().forEach(sink::add);
    }
    if (batch.failure() instanceof Error error) {
      throw error;
    } else if (batch.failure() instanceof RuntimeException failure) {
      throw failure;
    }
  }

  private void produce(Consumer<RowSink> source) {
    Throwable failure = null;
    try {
      source.accept(this);
      flush();
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    put(new Batch(List.of(), failure));
  }

  @Override
  public void add(@Nullable Object[] values) {
    rows.add(values.clone());
    for (Object value : values) {
      bytes += CELL_BYTES + (value instanceof String text ? text.length() : 0);
    }
    if (bytes > BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    if (abandoned) {
      throw new CancellationException();
    } else if (!rows.isEmpty()) {
      put(new Batch(rows, null));
      rows = new ArrayList<>();
      bytes = 0;
    }
  }

  /** Never blocks for good: once abandoned, the queue is emptied and gets two more at most. */
  private void put(Batch batch) {
    try {
      queue.put(batch);
    } catch (InterruptedException e) {
      throw VarveException.bug("the reading thread was interrupted", e);
    }
  }
}
