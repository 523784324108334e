package io.varve.duckdb.rows;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.engine.RowSink;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows on their way from the thread that makes them to a statement that runs on another. */
public final class RowFeed implements RowSink {
  /** What one of DuckDB's chunks holds. */
  private static final int BATCH_ROWS = 2048;

  /** So that a few batches of long rows fit in memory. */
  private static final int BATCH_CHARACTERS = 1 << 19;

  /** Unwinds the source. It is a class of its own, so that no failure of the source's is one. */
  private static final class StatementEnded extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final List<Column> columns;

  /** An empty batch ends the stream. */
  private final BlockingQueue<List<@Nullable Object[]>> batches = new ArrayBlockingQueue<>(8);

  private final CompletableFuture<Plan.Materialized> result = new CompletableFuture<>();
  private List<@Nullable Object[]> rows = new ArrayList<>();
  private int characters;

  public RowFeed(List<Column> columns) {
    this.columns = columns;
  }

  List<Column> columns() {
    return columns;
  }

  /**
   * Runs a statement that {@link #take takes} the source's rows. It has ended when this returns or
   * fails.
   *
   * @param discard gets the statement's result if the source fails
   */
  public Plan.Materialized run(
      Consumer<RowSink> source,
      Supplier<Plan.Materialized> statement,
      Consumer<Plan.Materialized> discard) {
    CompletableFuture<Plan.Materialized> unused =
        result.completeAsync(statement, work -> new Thread(work, "varve-load").start());
    try {
      source.accept(this);
      flush();
    } catch (StatementEnded ignored) {
      // The statement has the reason.
    } catch (RuntimeException | Error e) {
      end();
      result
          .handle((materialized, failure) -> Optional.ofNullable(materialized))
          .join()
          .ifPresent(discard);
      throw e;
    }
    end();
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  @Override
  public void add(@Nullable Object[] values) {
    rows.add(values.clone());
    for (Object value : values) {
      characters += value instanceof String text ? text.length() : 0;
    }
    if (rows.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
      flush();
    }
  }

  private void flush() {
    try {
      while (!rows.isEmpty() && !batches.offer(rows, 20, TimeUnit.MILLISECONDS)) {
        if (result.isDone()) {
          throw new StatementEnded();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw VarveException.retry("loading was interrupted", e);
    }
    rows = new ArrayList<>();
    characters = 0;
  }

  private void end() {
    while (!batches.offer(List.of()) && !result.isDone()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** The next rows, or none at the end. */
  List<@Nullable Object[]> take() throws InterruptedException {
    List<@Nullable Object[]> batch = batches.take();
    if (batch.isEmpty()) {
      batches.add(batch);
    }
    return batch;
  }
}
