package io.varve.bench;

import static io.varve.bench.HistoryBenchmark.NAME;

import io.varve.Lake;
import io.varve.Track;
import io.varve.bench.Score.Faster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Supplier;

/**
 * Adds the last monthly snapshots to a history with {@link TypeTwoMerge}, and with Varve on either
 * engine. The first two warm the session, and do not count.
 */
record SparkSnapshots(Setup setup, DeltaSpark spark) {
  void run(int months) throws IOException, SQLException {
    LoanBook book = new LoanBook(setup.scaled(2_000_000));
    Path extracts = book.extracts(setup, months);
    Path place = setup.folder().resolve("lake");
    Path copy = setup.folder().resolve("copy");
    int loaded = months - Math.min(3, setup.rounds()) - 2;
    TypeTwoMerge peer = new TypeTwoMerge(spark, setup.folder().resolve("merged"));
    try (Lake embedded = Lake.open(place);
        Lake onSpark = spark.open(copy)) {
      book.load(embedded, extracts, loaded);
      Folders.link(place, copy);
      peer.start(place.resolve(NAME));
      int[] month = {loaded};
      Supplier<Track> next = () -> Track.of(NAME).from(LoanBook.file(extracts, month[0]));
      Race race = new Race();
      Race.Runner merge =
          race.enter(
              () -> month[0]++,
              () -> peer.add(LoanBook.file(extracts, month[0]), LoanBook.date(month[0])));
      Race.Runner cluster = race.enter(() -> onSpark.track(next.get()));
      Race.Runner local = race.enter(() -> embedded.track(next.get()));
      race.warm();
      race.warm();
      race.run(months - loaded - 2);
      setup.report(
          new Score(
              "Embedded, against a Type 2 MERGE on Spark",
              merge.median(),
              local.median(),
              new Faster(15)));
      setup.report(
          new Score(
              "On Spark, against that MERGE", merge.median(), cluster.median(), new Faster(2)));
    }
    spark.requireSame(copy.resolve(NAME), peer.table());
    try (Duck duck = new Duck(setup.folder())) {
      Agreement.require(duck, place.resolve(NAME), copy.resolve(NAME));
    }
  }
}
