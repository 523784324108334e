package io.varve.bench;

import io.varve.Lake;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.YearMonth;

/**
 * Month-end snapshots of a loan book of ten columns. Each month 3% of the keys change, scattered
 * over the whole book: 2.5% are updated, 0.25% paid off and 0.25% new.
 */
record LoanBook(long loans) {
  static final String KEY = "loan_id";

  static LocalDate date(int month) {
    return YearMonth.of(1999, 12).plusMonths(month).atEndOfMonth();
  }

  static Path file(Path folder, int month) {
    return folder.resolve("loans_" + date(month) + ".parquet");
  }

  /** The folder with so many months' snapshots. */
  Path extracts(Setup setup, int months) throws IOException, SQLException {
    return setup.input(
        "loans-" + loans + "-" + months,
        folder -> {
          try (Duck duck = new Duck(setup.folder())) {
            write(duck, folder, months);
          }
        });
  }

  /** Loads the first months into the history {@code loans}, one by one. */
  void load(Lake lake, Path extracts, int months) {
    for (int month = 1; month <= months; month++) {
      lake.track(Track.of(HistoryBenchmark.NAME).from(file(extracts, month)).key(KEY));
    }
  }

  void write(Duck duck, Path folder, int months) throws SQLException {
    long fresh = loans / 400;
    duck.run("CREATE TABLE book AS SELECT range AS id, 0 AS revision FROM range(" + loans + ")");
    for (int month = 1; month <= months; month++) {
      duck.write(
          """
          SELECT id AS loan_id,
            'borrower ' || hash(id, 1) % 1000000 AS borrower,
            'branch ' || hash(id, 2) % 200 AS branch,
            ['Equipment', 'Real estate', 'Credit line', 'Trade'][1 + (hash(id, 3) % 4)::INT] AS product,
            DATE '2015-01-01' + (hash(id, 4) % 3650)::INT AS opened,
            ((hash(id, revision, 5) % 100000000)::BIGINT * 0.01)::DECIMAL(18,2) AS balance,
            ((hash(id, 6) % 1200)::INT * 0.0001)::DECIMAL(6,4) AS rate,
            ['Current', 'Current', '30 DPD', '60 DPD'][1 + (hash(id, revision, 7) % 4)::INT] AS status,
            1 + (hash(id, revision, 8) % 9)::INT AS risk_grade,
            CASE WHEN hash(id, 9) % 5 > 0 THEN 'officer ' || hash(id, 9) % 900 END AS officer
          FROM book ORDER BY id""",
          file(folder, month));
      long next = loans + (month - 1) * fresh;
      duck.run("DELETE FROM book WHERE hash(id * 1000 + " + month + ") % 400 = 0");
      duck.run(
          "UPDATE book SET revision = revision + 1 WHERE hash(id * 1000 + "
              + month
              + ") % 400 BETWEEN 1 AND 10");
      duck.run("INSERT INTO book SELECT range, 0 FROM range(" + next + ", " + (next + fresh) + ")");
    }
    duck.run("DROP TABLE book");
  }
}
