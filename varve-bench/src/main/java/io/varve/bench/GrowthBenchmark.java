package io.varve.bench;

import static io.varve.bench.HistoryBenchmark.NAME;

import io.varve.Lake;
import io.varve.Settings;
import io.varve.Track;
import io.varve.bench.Score.Within;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** How adding snapshots grows with their number, their keys, and the history's age. */
record GrowthBenchmark(Setup setup) {
  /** Each is timed once, as it takes long. */
  void backlog(int months) throws IOException, SQLException {
    Path extracts = new LoanBook(setup.scaled(2_000_000)).extracts(setup, months);
    Path place = setup.folder().resolve("lake");
    Path replayed = setup.folder().resolve("replayed.parquet");
    try (Duck duck = new Duck(setup.folder());
        Lake lake = Lake.open(place)) {
      lake.track(
          Track.of("warming")
              .from(LoanBook.file(extracts, 1), LoanBook.file(extracts, 2))
              .key(LoanBook.KEY));
      double varve = Race.time(() -> lake.track(Track.of(NAME).from(extracts).key(LoanBook.KEY)));
      double peer = Race.time(() -> FourViewChain.replay(duck, extracts, months, replayed));
      Agreement.require(duck, place.resolve(NAME), Duck.quoted(replayed));
      setup.report(
          new Score(
              "All " + months + " snapshots at once, against a LAG and LEAD replay",
              peer,
              varve,
              new Within(1)));
    }
  }

  void keys() throws IOException, SQLException {
    Settings limited = Settings.defaults().withMemoryLimit(4_000_000_000L);
    Path few = setup.folder().resolve("few");
    Path many = setup.folder().resolve("many");
    try (Lake small = Lake.open(few, limited);
        Lake big = Lake.open(many, limited)) {
      Race race = new Race();
      Race.Runner base = enter(race, small, few, new LoanBook(setup.scaled(2_000_000)), 2, 2);
      Race.Runner grown = enter(race, big, many, new LoanBook(setup.scaled(20_000_000)), 2, 2);
      race.run(Math.min(3, setup.rounds()));
      setup.report(
          new Score(
              "Ten times the keys, under a 4 GB memory limit",
              base.median(),
              grown.median(),
              new Within(13)));
    }
  }

  void age(int months) throws IOException, SQLException {
    LoanBook book = new LoanBook(setup.scaled(200_000));
    Path early = setup.folder().resolve("young");
    Path late = setup.folder().resolve("old");
    try (Lake young = Lake.open(early);
        Lake old = Lake.open(late)) {
      Race race = new Race();
      Race.Runner base = enter(race, young, early, book, months, 10 * months);
      Race.Runner aged = enter(race, old, late, book, 10 * months, 10 * months);
      race.run(2 * setup.rounds());
      setup.report(
          new Score(
              "Snapshot "
                  + 10 * months
                  + " against snapshot "
                  + months
                  + ", on a tenth of the keys",
              base.median(),
              aged.median(),
              new Within(1.3)));
    }
  }

  /** Loads the months before one, and enters the adding of that one. */
  private Race.Runner enter(Race race, Lake lake, Path place, LoanBook book, int month, int months)
      throws IOException, SQLException {
    Path extracts = book.extracts(setup, months);
    book.load(lake, extracts, month - 1);
    SavedLake saved = SavedLake.of(place);
    Path snapshot = LoanBook.file(extracts, month);
    Race.Work add = () -> lake.track(Track.of(NAME).from(snapshot));
    add.run();
    try (Duck duck = new Duck(setup.folder())) {
      lake.sql(
          "CREATE TABLE latest AS SELECT " + FourViewChain.DATA + " FROM loans WHERE isactive");
      Agreement.require(duck, place.resolve("latest"), Duck.quoted(snapshot));
    }
    return race.enter(saved::restore, add);
  }
}
