package io.varve.cli;

import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar, shown at a terminal once the work has taken two seconds. */
final class Progress {
  private static final long QUIET_MILLIS = 2000;

  private final PrintStream err;
  private final boolean terminal;
  private @Nullable CompletableFuture<Void> waiting;
  private @Nullable ProgressBar bar;
  private long done;

  Progress(PrintStream err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  synchronized void update(String name, long done, long total) {
    this.done = done;
    if (!terminal || done == total) {
      close();
    } else if (bar != null) {
      bar.stepTo(done);
    } else if (waiting == null) {
      waiting =
          CompletableFuture.runAsync(
              () -> show(name, total),
              CompletableFuture.delayedExecutor(QUIET_MILLIS, TimeUnit.MILLISECONDS));
    }
  }

  private synchronized void show(String name, long total) {
    if (waiting != null && bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(name)
              .setInitialMax(total)
              .startsFrom(done, Duration.ofMillis(QUIET_MILLIS))
              .setStyle(ProgressBarStyle.ASCII)
              .setConsumer(new ConsoleProgressBarConsumer(err, 79))
              .continuousUpdate()
              .clearDisplayOnFinish()
              .build();
    }
  }

  synchronized void close() {
    if (waiting != null) {
      waiting.cancel(false);
      waiting = null;
    }
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
