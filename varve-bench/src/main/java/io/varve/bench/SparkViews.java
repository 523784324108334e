package io.varve.bench;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.bench.FiveViews.View;
import io.varve.bench.Score.Within;
import io.varve.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Refreshes the five views under AUTO with Varve on Spark, beside Spark overwriting a Delta table
 * with each view's query. The embedded engine makes the data, the views and the changes.
 */
record SparkViews(Setup setup, DeltaSpark spark) {
  void run() throws IOException, SQLException {
    Path place = setup.folder().resolve("lake");
    try (Lake embedded = Lake.open(place);
        Lake lake = spark.open(place)) {
      TpchLake tpch = new TpchLake(setup, embedded, place);
      tpch.load(FiveViews.TABLES);
      FiveViews.TABLES.forEach(
          table ->
              spark.run(
                  "CREATE OR REPLACE TEMP VIEW "
                      + table
                      + " AS SELECT * FROM "
                      + DeltaSpark.table(place.resolve(table))));
      FiveViews.ALL.forEach(view -> embedded.sql(view.create("AUTO")));
      for (boolean scattered : List.of(false, true)) {
        tpch.change(scattered, 1000);
        SavedLake changed = SavedLake.of(place);
        for (View view : FiveViews.ALL) {
          Path recomputed = setup.folder().resolve(view.name());
          Set<Refresh.Strategy> used = new TreeSet<>();
          Race race = new Race();
          Race.Runner varve =
              race.enter(
                  changed::restore,
                  () -> used.add(lake.refresh(List.of(view.name())).get(0).strategy()));
          Race.Runner peer =
              race.enter(
                  () ->
                      spark.run(
                          "CREATE OR REPLACE TABLE "
                              + DeltaSpark.table(recomputed)
                              + " USING delta AS "
                              + view.query()));
          if (!scattered && view.equals(FiveViews.ALL.get(0))) {
            race.warm();
          }
          race.run(Math.min(3, setup.rounds()), 30);
          try (Duck duck = new Duck(setup.folder())) {
            Agreement.require(duck, place.resolve(view.name()), recomputed);
          }
          String measure =
              "On Spark, %s changes: %s, %s"
                  .formatted(
                      scattered ? "scattered" : "recent",
                      view.name(),
                      Words.some(used).toLowerCase(Locale.ROOT));
          setup.report(new Score(measure, peer.median(), varve.median(), new Within(1.25)));
        }
        changed.restore();
        if (!scattered) {
          embedded.refresh();
        }
      }
    }
  }
}
