package io.varve.bench;

import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import io.varve.Track;
import io.varve.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * A history of a table's commits follows an update of 0.1% of 2 million rows. The peer is Varve
 * itself, given the table's new state as a snapshot.
 */
record CommitsBenchmark(Setup setup) {
  void run() throws IOException, SQLException {
    LoanBook book = new LoanBook(setup.scaled(2_000_000));
    Path first = LoanBook.file(book.extracts(setup, 2), 1);
    Path place = setup.folder().resolve("lake");
    try (Duck duck = new Duck(setup.folder());
        Lake lake = Lake.open(place)) {
      String columns =
          duck.rows("DESCRIBE FROM " + Duck.quoted(first)).stream()
              .map(column -> column.get(0) + " " + column.get(1))
              .collect(joining(", "));
      lake.sql(
          "CREATE TABLE book ("
              + columns
              + ") TBLPROPERTIES (delta.enableDeletionVectors = true); COPY INTO book FROM "
              + Duck.quoted(first));
      lake.sql("CREATE HISTORY followed FROM COMMITS book KEY (loan_id)");
      lake.track(Track.of("compared").from(first).key(LoanBook.KEY));
      SavedLake start = SavedLake.of(place);
      for (boolean scattered : List.of(false, true)) {
        start.restore();
        lake.sql(
            "UPDATE book SET balance = balance + 1 WHERE "
                + (scattered
                    ? "loan_id % 1000 = 7"
                    : "loan_id >= " + (book.loans() - book.loans() / 1000)));
        Path snapshot = setup.folder().resolve(scattered + "/2026-01-31");
        String now = Agreement.export(place.resolve("book"), snapshot);
        SavedLake updated = SavedLake.of(place);
        Race race = new Race();
        Race.Runner whole =
            race.enter(updated::restore, () -> lake.track(Track.of("compared").from(snapshot)));
        Race.Runner change = race.enter(updated::restore, () -> lake.refresh(List.of("followed")));
        race.run(setup.rounds());
        long read = lake.explain("followed").stages().get(0).rows();
        lake.sql(
            "CREATE TABLE latest AS SELECT "
                + FourViewChain.DATA
                + " FROM followed WHERE isactive");
        Agreement.require(duck, place.resolve("latest"), now);
        setup.report(
            new Score(
                "A commit that updates %s keys, read as %s, against a snapshot"
                    .formatted(scattered ? "scattered" : "recent", Words.count(read, "row")),
                whole.median(),
                change.median(),
                new Score.Faster(8)));
      }
    }
  }
}
