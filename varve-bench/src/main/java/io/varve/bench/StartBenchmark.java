package io.varve.bench;

import io.varve.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A refresh with nothing to do, beside the same command printing its help. */
record StartBenchmark(Setup setup) {
  void run() throws IOException, SQLException {
    Path place = setup.folder().resolve("lake");
    LoanBook book = new LoanBook(1000);
    try (Lake lake = Lake.open(place)) {
      book.load(lake, book.extracts(setup, 24), 24);
      lake.sql(
          "CREATE MATERIALIZED VIEW by_status AS SELECT status, count(*) AS n FROM loans WHERE isactive GROUP BY 1");
    }
    Launcher.varve(place, "refresh");
    Race race = new Race();
    Race.Runner help = race.enter(() -> Launcher.varve(place, "--help"));
    Race.Runner idle = race.enter(() -> Launcher.varve(place, "refresh"));
    race.run(setup.rounds());
    setup.report(
        new Score(
            "A whole `varve refresh` with nothing to do, against `varve --help`",
            help.median(),
            idle.median()));
  }
}
