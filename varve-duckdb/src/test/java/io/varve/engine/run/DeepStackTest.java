package io.varve.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Listener;
import io.varve.Refresh;
import io.varve.Settings;
import io.varve.VarveException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeepStackTest {
  @Test
  void callbacksRunOnTheThreadThatCalledTheLake(@TempDir Path folder) {
    List<Thread> threads = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void refreshed(Refresh refresh) {
            threads.add(Thread.currentThread());
          }
        };
    try (Lake lake = Lake.open(folder, Settings.defaults().withListener(listener))) {
      lake.sql(
          "CREATE MATERIALIZED VIEW v AS SELECT 1 AS x",
          result -> threads.add(Thread.currentThread()));
    }
    assertThat(threads).containsExactly(Thread.currentThread(), Thread.currentThread());
  }

  @Test
  void aCallbacksFailureComesBackAsItIs() {
    RuntimeException failure = new IllegalStateException();
    assertThatThrownBy(
            () ->
                DeepStack.run(
                    () ->
                        DeepStack.onCaller(
                            () -> {
                              throw failure;
                            })))
        .isSameAs(failure);
  }

  @Test
  void interruptingTheCallerInterruptsTheWork() {
    Thread caller = Thread.currentThread();
    String outcome =
        DeepStack.call(
            () -> {
              caller.interrupt();
              try {
                new CountDownLatch(1).await();
                return "woken";
              } catch (InterruptedException e) {
                return "interrupted";
              }
            });
    assertThat(Thread.interrupted()).isTrue();
    assertThat(outcome).isEqualTo("interrupted");
  }

  @Test
  void cancelledWorkBlamesNoData() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(
            () ->
                DeepStack.run(
                    () -> {
                      throw VarveException.data("t cannot be opened", "drop it");
                    }))
        .hasMessageStartingWith("the statement was cancelled");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void onlyTheCallerEndsACall() {
    Thread caller = Thread.currentThread();
    List<Thread> enders = new CopyOnWriteArrayList<>();
    Semaphore ended = new Semaphore(0);
    DeepStack.run(
        () -> {
          DeepStack.onInterrupt(
              () -> {
                enders.add(Thread.currentThread());
                ended.release();
              });
          Thread.currentThread().interrupt();
          caller.interrupt();
          ended.acquireUninterruptibly();
        });
    assertThat(Thread.interrupted()).isTrue();
    assertThat(enders).containsExactly(caller);
  }
}
