package io.varve.bench;

import static java.util.Objects.requireNonNull;

import io.varve.Lake;
import io.varve.Track;
import io.varve.bench.Score.Faster;
import io.varve.bench.Score.Within;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Adds the last of 24 monthly snapshots to the history of the others. */
record HistoryBenchmark(Setup setup, int months) {
  static final String NAME = "loans";

  void run() throws IOException, SQLException {
    LoanBook book = new LoanBook(setup.scaled(2_000_000));
    Path extracts = book.extracts(setup, months);
    Path last = LoanBook.file(extracts, months);
    Path place = setup.folder().resolve("lake");
    Path frozen = setup.folder().resolve("frozen.parquet");
    Path rewritten = setup.folder().resolve("rewritten.parquet");
    Path open = setup.folder().resolve("open.parquet");
    Path csv = setup.folder().resolve("loans_" + LoanBook.date(months) + ".csv");
    try (Duck duck = new Duck(setup.folder());
        Lake lake = Lake.open(place)) {
      // Month by month, so that the table is as worn as it would be in use.
      book.load(lake, extracts, months - 1);
      SavedLake saved = SavedLake.of(place);
      FourViewChain.replay(duck, extracts, months - 1, frozen);
      duck.write("FROM " + Duck.quoted(frozen) + " WHERE isactive", open);
      duck.run("COPY (FROM " + Duck.quoted(last) + ") TO " + Duck.quoted(csv));
      Race.Work add = () -> FourViewChain.add(duck, frozen, last, LoanBook.date(months), rewritten);
      add.run();
      Race.Work restore =
          () -> {
            Folders.force(setup.folder());
            saved.restore();
          };
      Map<String, Race.Work> ways = new LinkedHashMap<>();
      ways.put("warm", () -> lake.track(Track.of(NAME).from(last)));
      ways.put("csv", () -> lake.track(Track.of(NAME).from(csv)));
      if (setup.size() == 1) {
        ways.put("cold", () -> Launcher.varve(place, "track", NAME, last.toString()));
      }

      Race race = new Race();
      Map<String, Race.Runner> varve = new HashMap<>();
      for (Map.Entry<String, Race.Work> way : ways.entrySet()) {
        restore.run();
        way.getValue().run();
        Agreement.require(duck, place.resolve(NAME), Duck.quoted(rewritten));
        varve.put(way.getKey(), race.enter(restore, way.getValue()));
      }
      Race.Runner chain = race.enter(() -> Files.delete(rewritten), add);
      Race.Runner floor =
          race.enter(
              () -> {
                duck.run("SELECT last(COLUMNS(*)) FROM " + Duck.quoted(last));
                duck.run(
                    "SELECT last(COLUMNS(* EXCLUDE (validto, isactive, hashdiff))) FROM "
                        + Duck.quoted(open));
              });
      race.run(setup.rounds());

      double warm = requireNonNull(varve.get("warm")).median();
      setup.report(
          new Score("Warm, against the four-view chain", chain.median(), warm, new Faster(4)));
      Optional.ofNullable(varve.get("cold"))
          .ifPresent(
              cold ->
                  setup.report(
                      new Score(
                          "The whole process, cold, against the warm chain",
                          chain.median(),
                          cold.median(),
                          new Faster(2.5))));
      setup.report(
          new Score(
              "Warm, against reading the snapshot and the open versions",
              floor.median(),
              warm,
              new Within(4)));
      setup.report(
          new Score(
              "As CSV, against Parquet",
              warm,
              requireNonNull(varve.get("csv")).median(),
              new Within(1.5)));
    }
  }
}
