package io.varve.bench;

import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * One more snapshot of 2 million loans from PostgreSQL, of which 3% changed, against exporting them
 * with psql.
 *
 * @param server a URI that psql takes, of a database in which the table varve_loans may be replaced
 */
record DatabaseBenchmark(Setup setup, String server) {
  static final String VARIABLE = "VARVE_BENCH_POSTGRES";

  void run() throws IOException, SQLException {
    Path extracts = new LoanBook(setup.scaled(2_000_000)).extracts(setup, 2);
    Path place = setup.folder().resolve("lake");
    try (Duck duck = new Duck(setup.folder());
        Lake lake = Lake.open(place)) {
      load(duck, LoanBook.file(extracts, 1));
      lake.track(Track.of("loans").fromTable("jdbc:" + server, "varve_loans").key(LoanBook.KEY));
      SavedLake first = SavedLake.of(place);
      load(duck, LoanBook.file(extracts, 2));
      Race race = new Race();
      Race.Runner peer =
          race.enter(
              () ->
                  psql(
                      "\\copy varve_loans TO "
                          + Duck.quoted(setup.folder().resolve("export.csv"))
                          + " CSV"));
      Race.Runner varve = race.enter(first::restore, lake::refresh);
      race.warm();
      race.run(setup.rounds());
      lake.sql(
          "CREATE TABLE latest AS SELECT " + FourViewChain.DATA + " FROM loans WHERE isactive");
      Agreement.require(duck, place.resolve("latest"), Duck.quoted(LoanBook.file(extracts, 2)));
      setup.report(
          new Score(
              "A snapshot from PostgreSQL, against its export",
              peer.median(),
              varve.median(),
              new Score.Within(2)));
    } finally {
      psql("DROP TABLE IF EXISTS varve_loans");
    }
  }

  private void load(Duck duck, Path snapshot) throws IOException, SQLException {
    String csv = Duck.quoted(setup.folder().resolve("import.csv"));
    duck.run("COPY (FROM " + Duck.quoted(snapshot) + ") TO " + csv);
    String columns =
        duck.rows("DESCRIBE FROM " + Duck.quoted(snapshot)).stream()
            .map(column -> column.get(0) + " " + column.get(1))
            .collect(joining(", "));
    psql("DROP TABLE IF EXISTS varve_loans; CREATE TABLE varve_loans (" + columns + ")");
    psql("\\copy varve_loans FROM " + csv + " CSV HEADER");
    psql("VACUUM ANALYZE varve_loans");
  }

  private void psql(String command) throws IOException {
    Launcher.run(List.of("psql", "-X", server, "-c", command));
  }
}
