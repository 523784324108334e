package io.varve.bench;

import io.varve.Lake;
import io.varve.Verification;
import io.varve.bench.Score.Within;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Refreshes the five views after the same change to sources of another size, or by another writer.
 * The peer is Varve itself.
 */
record SourcesBenchmark(Setup setup) {
  /** The changes are of 300 orders each, at the stated size. */
  void tenTimesTheRows() throws IOException, SQLException {
    List<List<Double>> sizes = new ArrayList<>();
    for (int times : List.of(10, 1)) {
      Setup part = setup.part(times / 10.0);
      Path place = part.folder().resolve("lake");
      try (Lake lake = Lake.open(place)) {
        TpchLake tpch = new TpchLake(part, lake, place);
        SavedLake built = build(tpch);
        List<Double> kinds = new ArrayList<>();
        for (boolean scattered : List.of(false, true)) {
          built.restore();
          tpch.change(scattered, 1000 * times);
          kinds.add(refresh(tpch));
        }
        sizes.add(kinds);
      }
    }
    setup.report(
        new Score(
            "Ten times the rows, recent keys, geometric mean",
            sizes.get(1).get(0),
            sizes.get(0).get(0),
            new Within(2)));
    setup.report(
        new Score(
            "Ten times the rows, scattered, geometric mean",
            sizes.get(1).get(1),
            sizes.get(0).get(1),
            new Within(4)));
  }

  void changeFeed(DeltaSpark spark) throws IOException, SQLException {
    Path place = setup.folder().resolve("lake");
    try (Lake lake = Lake.open(place)) {
      TpchLake tpch = new TpchLake(setup, lake, place);
      SavedLake built = build(tpch);
      tpch.change(true, 1000);
      double own = refresh(tpch);
      built.restore();
      for (String table : FiveViews.TABLES) {
        spark.run(
            "CREATE TABLE %s USING delta LOCATION %s"
                .formatted(table, Duck.quoted(place.resolve(table))));
        spark.run(
            "ALTER TABLE " + table + " SET TBLPROPERTIES (delta.enableChangeDataFeed = true)");
      }
      new TpchLake(setup, lake, place, spark::run).change(true, 1000);
      setup.report(
          new Score(
              "Scattered changes in Spark's change data feed, against Varve's own, geometric mean",
              own,
              refresh(tpch),
              new Within(1.25)));
    }
  }

  private static SavedLake build(TpchLake tpch) throws IOException, SQLException {
    tpch.load(FiveViews.TABLES);
    FiveViews.ALL.forEach(view -> tpch.lake().sql(view.create("AUTO")));
    return SavedLake.of(tpch.place());
  }

  /**
   * The geometric mean of the five refreshes. The results of the two aggregates are then verified.
   */
  private double refresh(TpchLake tpch) throws IOException, SQLException {
    SavedLake changed = SavedLake.of(tpch.place());
    Race race = new Race();
    List<Race.Runner> views =
        FiveViews.ALL.stream()
            .map(
                view ->
                    race.enter(changed::restore, () -> tpch.lake().refresh(List.of(view.name()))))
            .toList();
    race.warm();
    race.run(setup.rounds());
    tpch.lake().refresh();
    for (Verification check : tpch.lake().verify("q1", "join_groups")) {
      if (!check.passed()) {
        throw new IllegalStateException(check.problems().toString());
      }
    }
    return Score.mean(views.stream().mapToDouble(Race.Runner::median));
  }
}
