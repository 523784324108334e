package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.Watch;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Work that is interrupted at any moment either ends or says to run it again, and loses nothing.
 */
@Tag("long")
class CancellationTest extends LakeFixture {
  private static final int ROUNDS = Integer.getInteger("rounds", 300);

  @Test
  void theLakeStaysWhole() throws Exception {
    LocalDate start = LocalDate.of(2020, 1, 1);
    csv(start + ".csv", "id,n", "1,0");
    lake.track(first().type("n", Type.INT));
    lake.sql(
        "CREATE TABLE t (n INT); CREATE MATERIALIZED VIEW v AS SELECT sum(n) AS s FROM h; CREATE MATERIALIZED VIEW w AS SELECT count(*) AS c FROM t; CREATE TABLE facts FROM FILES '"
            + in
            + "'");
    AtomicLong inserted = new AtomicLong();
    int inDoubt = 0;
    List<Runnable> jobs =
        List.of(
            lake::refresh,
            lake::status,
            () -> lake.verify("v"),
            () -> lake.vacuum(Optional.empty(), false),
            () -> lake.sql("TABLE v"),
            () -> {
              lake.sql("INSERT INTO t VALUES (1)");
              inserted.incrementAndGet();
            },
            () ->
                lake.watch(new Watch(List.of(), Duration.ofMillis(10), Duration.ZERO), pass -> {}));
    Random random = new Random(1);
    for (int round = 1; round <= ROUNDS; round++) {
      csv(start.plusDays(round) + ".csv", "id,n", "1," + round);
      FutureTask<Boolean> job = new FutureTask<>(jobs.get(random.nextInt(jobs.size())), true);
      Thread thread = new Thread(job);
      thread.start();
      thread.join(1 + random.nextInt(1 << random.nextInt(10)));
      while (thread.isAlive()) {
        thread.interrupt();
        thread.join(1 + random.nextInt(50));
      }
      try {
        assertThat(job.get()).isTrue();
      } catch (ExecutionException e) {
        assertThat(e.getCause())
            .isInstanceOfSatisfying(
                VarveException.class,
                failure ->
                    assertThat(failure.kind())
                        .as(failure.getMessage())
                        .isEqualTo(VarveException.Kind.RETRY));
        inDoubt += e.getCause().getMessage().matches("(?s)cannot tell whether .* of t .*") ? 1 : 0;
      }
    }
    lake.refresh();
    assertThat(rows("SELECT (SELECT count(*) FROM h), (SELECT count(*) FROM facts)"))
        .containsExactly((ROUNDS + 1) + "," + (ROUNDS + 1));
    assertThat((Long) lake.sql("TABLE w").get(0).get(0))
        .isBetween(inserted.get(), inserted.get() + inDoubt);
    assertThat(lake.verify()).allMatch(Verification::passed);
  }
}
