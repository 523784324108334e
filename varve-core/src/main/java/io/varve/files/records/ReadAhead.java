package io.varve.files.records;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Reads records on a thread of its own, so that a server works on the next rows while these are
 * converted.
 */
public final class ReadAhead {
  private static final int BATCH_LINES = 4000;

  /** In characters. A cell takes memory beyond its text, and so weighs more. */
  private static final int BATCH_WEIGHT = 1_000_000;

  private static final int CELL_WEIGHT = 16;

  /**
   * Together they hold several fetches, so that the server goes on while the engine stores rows.
   */
  private static final int BATCHES = 12;

  private final LongFunction<Optional<Line>> source;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "varve-read"));
  private final Deque<CompletableFuture<List<Line>>> batches = new ArrayDeque<>();
  private CompletableFuture<List<Line>> last = CompletableFuture.completedFuture(List.of());
  private long number;
  private volatile boolean ended;

  private ReadAhead(LongFunction<Optional<Line>> source) {
    this.source = source;
  }

  /**
   * Streams a source's records to some work, and then its failure, if it has one. The source is at
   * rest when this returns or fails.
   *
   * @param source is asked for the records 1, 2 and so on, until it has none
   */
  public static <T> T read(LongFunction<Optional<Line>> source, Function<Stream<Line>, T> work) {
    ReadAhead ahead = new ReadAhead(source);
    try {
      return work.apply(
          Stream.generate(ahead::take).takeWhile(not(List::isEmpty)).flatMap(List::stream));
    } finally {
      ahead.ended = true;
      List<Line> unused = ahead.last.exceptionally(failure -> List.of()).join();
      ahead.thread.shutdown();
    }
  }

  private List<Line> take() {
    while (batches.size() < BATCHES) {
      last = last.thenApplyAsync(previous -> fill(), thread);
      batches.add(last);
    }
    try {
      return batches.remove().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  private List<Line> fill() {
    List<Line> lines = new ArrayList<>();
    for (long weight = 0; !ended && lines.size() < BATCH_LINES && weight < BATCH_WEIGHT; ) {
      Optional<Line> line = source.apply(++number);
      if (line.isEmpty()) {
        ended = true;
      } else {
        lines.add(line.get());
        weight += line.get().characters() + (long) CELL_WEIGHT * line.get().size();
      }
    }
    return lines;
  }
}
