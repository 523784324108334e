package io.varve.bench;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/**
 * Adds the last of many monthly snapshots to the history of the others, warm, with Varve and with
 * {@link FourViewChain}. Arguments: loans (2,000,000), months (24), rounds (5).
 */
public final class HistoryBenchmark {
  private static final String NAME = "loans";

  /**
   * Medians in seconds, and the size of the history on which both agreed.
   *
   * @param meanRatio over the months between the first and the last, compactions and checkpoints
   *     included
   */
  record Result(double varve, double chain, double meanRatio, long versions, Refresh refresh) {}

  private HistoryBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException {
    long loans = args.length > 0 ? Long.parseLong(args[0]) : 2_000_000;
    int months = args.length > 1 ? Integer.parseInt(args[1]) : 24;
    int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 5;
    Path folder = Files.createTempDirectory("varve-bench-");
    try {
      Result result = run(folder, new LoanBook(loans), months, rounds);
      System.out.printf(
          Locale.ROOT,
          "snapshot %d of %,d loans, +%,d -%,d rows; both give the same %,d versions%n"
              + "four-view chain %.2f s, Varve %.2f s (medians of %d, warm): %.1f times as fast%n"
              + "over all months but the first and the last: %.1f times as fast%n",
          months,
          loans,
          result.refresh().rowsAdded(),
          result.refresh().rowsRemoved(),
          result.versions(),
          result.chain(),
          result.varve(),
          rounds,
          result.chain() / result.varve(),
          result.meanRatio());
    } finally {
      Folders.delete(folder);
    }
  }

  static Result run(Path folder, LoanBook book, int months, int rounds)
      throws IOException, SQLException {
    Path extracts = Files.createDirectory(folder.resolve("extracts"));
    Path last = LoanBook.file(extracts, months);
    Path frozen = folder.resolve("frozen.parquet");
    Path rewritten = folder.resolve("rewritten.parquet");
    Path table = folder.resolve("lake").resolve(NAME);
    Path saved = folder.resolve("saved");
    try (Duck duck = new Duck(folder);
        Lake lake = Lake.open(folder.resolve("lake"))) {
      System.err.println("making " + months + " snapshots");
      book.write(duck, extracts, months);
      long varveNanos = 0;
      long chainNanos = 0;
      // Month by month, so that the table is as worn as it would be in use.
      for (int month = 1; month < months; month++) {
        Path snapshot = LoanBook.file(extracts, month);
        Refresh loaded = lake.track(Track.of(NAME).from(snapshot).key(LoanBook.KEY));
        if (month == 1) {
          FourViewChain.start(duck, snapshot, LoanBook.date(month), rewritten);
        } else {
          long start = System.nanoTime();
          FourViewChain.add(duck, frozen, snapshot, LoanBook.date(month), rewritten);
          chainNanos += System.nanoTime() - start;
          varveNanos += loaded.took().toNanos();
        }
        Folders.force(rewritten);
        Files.move(rewritten, frozen, StandardCopyOption.REPLACE_EXISTING);
        System.err.println(
            "loaded month " + month + "; Varve took " + loaded.took().toMillis() + " ms");
      }
      Files.move(table, saved);

      double[] varve = new double[rounds];
      double[] chain = new double[rounds];
      List<Refresh> refreshes = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        Folders.delete(table);
        Folders.link(saved, table);
        Files.deleteIfExists(rewritten);
        long start = System.nanoTime();
        refreshes.add(lake.track(Track.of(NAME).from(last)));
        long between = System.nanoTime();
        FourViewChain.add(duck, frozen, last, LoanBook.date(months), rewritten);
        varve[round] = (between - start) / 1e9;
        chain[round] = (System.nanoTime() - between) / 1e9;
        Folders.force(rewritten);
      }
      return new Result(
          median(varve),
          median(chain),
          (double) chainNanos / varveNanos,
          compare(lake, duck, rewritten),
          refreshes.get(0));
    }
  }

  /** Returns how many versions there are, if both have the same. */
  private static long compare(Lake lake, Duck duck, Path peers) throws SQLException {
    long[] count = {0};
    try (Rows ours = lake.history(NAME).versions()) {
      Iterator<Row> each = ours.iterator();
      duck.forEach(
          "FROM " + Duck.quoted(peers) + " ORDER BY loan_id, validfrom",
          theirs -> {
            Object row = each.hasNext() ? each.next().values() : "no more rows";
            if (!theirs.equals(row)) {
              throw new IllegalStateException("the peer has " + theirs + " where Varve has " + row);
            }
            count[0]++;
          });
      if (each.hasNext()) {
        throw new IllegalStateException("the peer lacks " + each.next());
      }
    }
    return count[0];
  }

  private static double median(double[] seconds) {
    return Arrays.stream(seconds).sorted().toArray()[seconds.length / 2];
  }
}
