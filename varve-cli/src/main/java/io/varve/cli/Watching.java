package io.varve.cli;

import io.varve.Lake;
import io.varve.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;

/** {@code refresh --watch}: prints each pass, and exits with 0 on a signal. */
final class Watching {
  private Watching() {}

  static int run(Lake lake, Watch watch, Output output) {
    Thread watcher = Thread.currentThread();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    Thread onSignal =
        new Thread(
            () -> {
              watcher.interrupt();
              stopped.join();
              try {
                lake.close();
              } finally {
                Runtime.getRuntime().halt(0);
              }
            });
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      lake.watch(watch, pass -> print(pass, output));
    } finally {
      stopped.complete(true);
      try {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      } catch (IllegalStateException ignored) {
        // The hook is running, and ends the process.
      }
    }
    return 0;
  }

  private static void print(Watch.Pass pass, Output output) {
    Console console = output.console();
    console.forgetRefreshes();
    try {
      output.passed(pass);
      console.out().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
