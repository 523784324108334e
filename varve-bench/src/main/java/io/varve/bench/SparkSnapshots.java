package io.varve.bench;

import io.varve.Lake;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Locale;

/**
 * Adds the last monthly snapshots to a history, with Varve on Spark and with {@link TypeTwoMerge}.
 * The embedded engine loads the months before, one by one.
 */
record SparkSnapshots(DeltaSpark spark, Path folder) {
  private static final String NAME = "loans";

  void run(LoanBook book, int months, int rounds) throws IOException, SQLException {
    Path extracts = Files.createDirectories(folder.resolve("extracts"));
    Path place = folder.resolve("lake");
    int loaded = Math.max(1, months - rounds - 1);
    int last = loaded + rounds + 1;
    try (Duck duck = new Duck(folder);
        Lake lake = Lake.open(place)) {
      System.err.println("making " + last + " snapshots, and loading " + loaded);
      book.write(duck, extracts, last);
      for (int month = 1; month <= loaded; month++) {
        lake.track(Track.of(NAME).from(LoanBook.file(extracts, month)).key(LoanBook.KEY));
      }
    }
    TypeTwoMerge peer = new TypeTwoMerge(spark, folder.resolve("merged"));
    peer.start(place.resolve(NAME));
    Timings varve = new Timings();
    Timings merge = new Timings();
    try (Lake lake = spark.open(place)) {
      for (int month = loaded + 1; month <= last; month++) {
        Path snapshot = LoanBook.file(extracts, month);
        LocalDate date = LoanBook.date(month);
        System.err.println("adding month " + month);
        varve.time(() -> lake.track(Track.of(NAME).from(snapshot)));
        merge.time(() -> peer.add(snapshot, date));
      }
    }
    spark.requireSame(place.resolve(NAME), peer.table());
    System.out.printf(
        Locale.ROOT,
        "snapshots %d to %d of %,d loans; both give the same versions%n"
            + "MERGE %.2f s, Varve %.2f s (medians, warm): %.1f times as fast%n",
        loaded + 2,
        last,
        book.loans(),
        merge.median(),
        varve.median(),
        merge.median() / varve.median());
  }
}
