package io.varve.bench;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.Track;
import io.varve.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A lake in a bucket with 30 ms added to each request, against the same lake on the local disk. The
 * cache is warm.
 *
 * @param bucket the URL of a bucket of an S3 server on loopback
 */
record BucketBenchmark(Setup setup, URI bucket) {
  static final String VARIABLE = "VARVE_BENCH_BUCKET";
  private static final int VIEWS = 20;

  void run(int months) throws IOException, SQLException {
    Location top = Location.of("s3:/" + bucket.getPath()).resolve("bench-" + UUID.randomUUID());
    try (DistantServer server = new DistantServer(bucket.getPort(), Duration.ofMillis(30))) {
      System.setProperty("aws.endpointUrl", "http://127.0.0.1:" + server.port());
      idle(top.resolve("views"));
      snapshot(top, months);
      Storage.of(top).deleteTree(top);
    }
  }

  private void idle(Location place) throws IOException, SQLException {
    try (Lake near = Lake.open(setup.folder().resolve("views"));
        Lake far = Lake.open(place, Settings.defaults())) {
      for (Lake lake : List.of(near, far)) {
        lake.sql("CREATE TABLE t AS SELECT id FROM range(1000)");
        for (int i = 1; i <= VIEWS; i++) {
          lake.sql(
              "CREATE MATERIALIZED VIEW v%1$d AS SELECT id %% %1$d AS k, count(*) AS n FROM t GROUP BY k"
                  .formatted(i));
        }
      }
      Race race = new Race();
      Race.Runner local = race.enter(near::refresh);
      Race.Runner distant = race.enter(far::refresh);
      race.warm();
      race.run(setup.rounds());
      setup.report(
          new Score(
              "An idle refresh of 20 views in a bucket, against the disk",
              local.median(),
              distant.median()));
    }
  }

  /** The last three months are timed. Their extracts lie on the local disk. */
  private void snapshot(Location top, int months) throws IOException, SQLException {
    LoanBook book = new LoanBook(setup.scaled(2_000_000));
    Path extracts = book.extracts(setup, months);
    try (Lake near = Lake.open(setup.folder().resolve("lake"));
        Lake far = Lake.open(top.resolve("lake"), Settings.defaults())) {
      Race race = new Race();
      List<Race.Runner> runners = new ArrayList<>();
      for (Lake lake : List.of(near, far)) {
        book.load(lake, extracts, months - 3);
        AtomicInteger month = new AtomicInteger(months - 3);
        runners.add(
            race.enter(
                () ->
                    lake.track(
                        Track.of(HistoryBenchmark.NAME)
                            .from(LoanBook.file(extracts, month.incrementAndGet())))));
      }
      race.run(3);
      String digest =
          "SELECT count(*), bit_xor(xxhash64(loan_id, validfrom, validto, hashdiff)) FROM "
              + HistoryBenchmark.NAME;
      if (!near.sql(digest).equals(far.sql(digest))) {
        throw new IllegalStateException("the history in the bucket differs from the local one");
      }
      setup.report(
          new Score(
              "One more snapshot in a bucket, against the disk",
              runners.get(0).median(),
              runners.get(1).median(),
              new Score.Within(2)));
    }
  }
}
