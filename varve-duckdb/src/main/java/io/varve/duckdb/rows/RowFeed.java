package io.varve.duckdb.rows;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.engine.RowSink;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows into batches, and has each stored on another thread while the next is made.
 *
 * <p>A statement gets only rows that are ready. If it waited for its source, DuckDB would keep a
 * core spinning meanwhile.
 */
public final class RowFeed implements RowSink {
  /** One of DuckDB's row groups. */
  private static final int BATCH_ROWS = 122_880;

  private static final int BATCH_BYTES = 24 << 20;

  /** Stores the batches, one at a time and in order. The first may be empty. */
  public interface Store {
    void accept(List<Chunk> batch, boolean first);
  }

  /** Unwinds the source. It is a class of its own, so that no failure of the source's is one. */
  private static final class StoreFailed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final List<Column> columns;
  private final Store store;
  private CompletableFuture<Void> storing = CompletableFuture.completedFuture(null);
  private volatile boolean anyStored;
  private Chunk chunk;
  private List<Chunk> batch = new ArrayList<>();
  private long batchRows;
  private long batchBytes;
  private long rows;

  public RowFeed(List<Column> columns, Store store) {
    this.columns = columns;
    this.store = store;
    chunk = new Chunk(columns);
  }

  /**
   * Stores all the source's rows, and returns how many. No batch is being stored when this returns
   * or fails.
   *
   * @param discard removes what was stored before a failure
   */
  public long run(Consumer<RowSink> source, Runnable discard) {
    try {
      feedFrom(source);
      endChunk();
      store(batch);
      return rows;
    } catch (RuntimeException | Error e) {
      if (anyStored) {
        discard.run();
      }
      throw e;
    }
  }

  private void feedFrom(Consumer<RowSink> source) {
    try {
      source.accept(this);
    } catch (StoreFailed ignored) {
      // Its reason is thrown below.
    } finally {
      boolean unused = awaitStored();
    }
    try {
      storing.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  @Override
  public void add(@Nullable Object[] values) {
    chunk.add(values);
    if (chunk.isFull()) {
      endChunk();
      if (batchRows >= BATCH_ROWS || batchBytes >= BATCH_BYTES) {
        endBatch();
      }
    }
  }

  private void endChunk() {
    if (Thread.currentThread().isInterrupted()) {
      throw VarveException.retry("loading was interrupted", null);
    } else if (chunk.rows() > 0) {
      batch.add(chunk);
      batchRows += chunk.rows();
      batchBytes += chunk.bytes();
      rows += chunk.rows();
      chunk = new Chunk(columns);
    }
  }

  private void endBatch() {
    if (!awaitStored()) {
      throw new StoreFailed();
    }
    List<Chunk> full = batch;
    storing =
        CompletableFuture.runAsync(
            () -> store(full), work -> new Thread(work, "varve-load").start());
    batch = new ArrayList<>();
    batchRows = 0;
    batchBytes = 0;
  }

  /** Waits for the batch that is being stored, and returns whether it was. */
  private boolean awaitStored() {
    return storing.handle((done, failure) -> failure == null).join();
  }

  private void store(List<Chunk> chunks) {
    if (!anyStored || !chunks.isEmpty()) {
      store.accept(chunks, !anyStored);
      anyStored = true;
    }
  }
}
