package io.varve.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;

/** Sends requests side by side, since each spends its time waiting for a distant server. */
public final class InParallel {
  private static final int MOST_AT_ONCE = 24;

  public interface Request<T, R> {
    R send(T item) throws IOException;
  }

  private InParallel() {}

  /** The results in order. After the first failure, no further request is started. */
  public static <T, R> List<R> map(List<T> items, Request<T, R> request) throws IOException {
    return map(items, request, done -> {});
  }

  /** The same, telling the calling thread how many are done. */
  public static <T, R> List<R> map(List<T> items, Request<T, R> request, IntConsumer progress)
      throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE);
    try {
      List<Future<R>> sent =
          items.size() < 2
              ? List.of()
              : items.stream().map(item -> threads.submit(() -> request.send(item))).toList();
      List<R> results = new ArrayList<>();
      for (int i = 0; i < items.size(); i++) {
        results.add(sent.isEmpty() ? request.send(items.get(i)) : sent.get(i).get());
        progress.accept(i + 1);
      }
      return results;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      threads.shutdownNow();
    }
  }
}
