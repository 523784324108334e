package io.varve.bench;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.bench.FiveViews.View;
import io.varve.bench.Score.Faster;
import io.varve.bench.Score.Within;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refreshes views, beside DuckDB computing each again and writing it as one Parquet file. */
final class ViewsBenchmark implements AutoCloseable {
  /** What takes longer than this is not timed again. */
  private static final double PATIENCE_SECONDS = 12;

  private final Setup setup;
  private final Path place;
  private final Path recomputed;
  private final Duck duck;
  private final Lake lake;
  private final TpchLake tpch;

  ViewsBenchmark(Setup setup) throws SQLException {
    this.setup = setup;
    place = setup.folder().resolve("lake");
    recomputed = setup.folder().resolve("recomputed.parquet");
    duck = new Duck(setup.folder());
    lake = Lake.open(place);
    tpch = new TpchLake(setup, lake, place);
  }

  void fiveViews() throws IOException, SQLException {
    tpch.load(FiveViews.TABLES);
    tpch.share(duck, FiveViews.TABLES);
    lake.sql(
        "CREATE MATERIALIZED VIEW warming AS SELECT o_orderstatus, count(*) AS n FROM orders GROUP BY 1");
    List<Score> builds = new ArrayList<>();
    for (View view : FiveViews.ALL) {
      Race race = new Race();
      Race.Runner peer = race.enter(() -> duck.write(view.query(), recomputed));
      SavedLake before = SavedLake.of(place);
      Race.Runner varve =
          race.enter(
              () -> {
                Files.delete(recomputed);
                before.restore();
              },
              () -> lake.sql(view.create("AUTO")));
      race.run(Math.min(3, setup.rounds()), PATIENCE_SECONDS);
      builds.add(report(new Score("First build of " + view.name(), peer.median(), varve.median())));
    }
    setup.report(Score.mean("First build, geometric mean", builds, new Within(1.5)));
    SavedLake built = SavedLake.of(place);
    tpch.change(false, 1000);
    warm();
    for (boolean scattered : List.of(false, true)) {
      built.restore();
      tpch.change(scattered, 1000);
      String changes = scattered ? "Scattered changes" : "Changes in recent keys";
      setup.report(
          Score.mean(
              changes + ", geometric mean",
              refresh(FiveViews.ALL, changes),
              new Faster(scattered ? 6 : 10)));
    }
  }

  /** Until the JVM has compiled what a refresh runs. */
  private void warm() throws IOException, SQLException {
    Race race = new Race();
    race.enter(SavedLake.of(place)::restore, lake::refresh);
    race.run(2 * setup.rounds());
  }

  void tpchQueries() throws IOException, SQLException {
    tpch.load(Tpch.tables());
    tpch.share(duck, Tpch.tables());
    List<View> views =
        IntStream.rangeClosed(1, Tpch.QUERIES)
            .mapToObj(number -> new View("q" + number, Tpch.viewQuery(number)))
            .toList();
    views.forEach(view -> lake.sql(view.create("AUTO")));
    tpch.refreshFunctions();
    List<View> stale =
        views.stream().filter(view -> view.query().matches("(?s).*(lineitem|orders).*")).toList();
    setup.report(
        Score.mean(
            "The " + stale.size() + " queries that read orders or line items, geometric mean",
            refresh(stale, "RF1 and RF2"),
            new Faster(3)));
    refresh(views.stream().filter(view -> !stale.contains(view)).toList(), "RF1 and RF2");
  }

  private List<Score> refresh(List<View> views, String changes) throws IOException, SQLException {
    tpch.share(duck, FiveViews.TABLES);
    SavedLake changed = SavedLake.of(place);
    List<Score> scores = new ArrayList<>();
    for (View view : views) {
      Refresh warming = lake.refresh(List.of(view.name())).get(0);
      Race race = new Race();
      Race.Runner varve =
          race.enter(
              () -> {
                Files.deleteIfExists(recomputed);
                changed.restore();
              },
              () -> lake.refresh(List.of(view.name())));
      Race.Runner peer = race.enter(() -> duck.write(view.query(), recomputed));
      race.run(setup.rounds(), PATIENCE_SECONDS);
      Agreement.require(duck, place.resolve(view.name()), Duck.quoted(recomputed));
      scores.add(
          report(
              new Score(
                  changes + ": " + view.name() + ", " + name(warming),
                  peer.median(),
                  varve.median())));
    }
    changed.restore();
    return scores;
  }

  /** A share of the rows changes, a third each by insert, update and delete. */
  void auto() throws IOException, SQLException {
    tpch.load(FiveViews.TABLES);
    List<View> views = Stream.concat(FiveViews.ALL.stream(), FiveViews.HELD_OUT.stream()).toList();
    for (View view : views) {
      lake.sql(view.create("AUTO"));
      lake.sql(new View(view.name() + "_always", view.query()).create("INCREMENTAL"));
    }
    SavedLake built = SavedLake.of(place);
    for (double percent : List.of(0.1, 1.0, 10.0, 50.0)) {
      built.restore();
      tpch.change(true, (int) Math.round(300 / percent));
      SavedLake changed = SavedLake.of(place);
      for (View view : views) {
        List<String> name = List.of(view.name());
        List<Refresh> chosen = new ArrayList<>();
        Race race = new Race();
        Race.Runner auto = race.enter(changed::restore, () -> chosen.addAll(lake.refresh(name)));
        Race.Runner always =
            race.enter(changed::restore, () -> lake.refresh(List.of(view.name() + "_always")));
        Race.Runner anew = race.enter(() -> lake.refresh(name, RefreshOption.FULL));
        race.run(Math.min(3, setup.rounds()), PATIENCE_SECONDS);
        Agreement.require(duck, place.resolve(view.name() + "_always"), place.resolve(view.name()));
        double incremental = always.median();
        double full = anew.median();
        String measure =
            String.format(
                Locale.ROOT,
                "AUTO at %s%%: %s, %s (incremental %.2f s, full %.2f s)",
                percent,
                view.name(),
                name(chosen.get(0)),
                incremental,
                full);
        setup.report(
            new Score(measure, Math.min(incremental, full), auto.median(), new Within(1.25)));
      }
    }
  }

  private static String name(Refresh refresh) {
    return refresh.strategy().name().toLowerCase(Locale.ROOT);
  }

  private Score report(Score score) {
    setup.report(score);
    return score;
  }

  @Override
  public void close() throws SQLException {
    lake.close();
    duck.close();
  }
}
