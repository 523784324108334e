package io.varve.view;

import io.varve.Refresh;
import io.varve.Row;
import io.varve.derive.Change;
import io.varve.derive.Derivation;
import io.varve.derive.Sides;
import io.varve.derive.Workbench;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements of a refresh, for reading: every source changes, and names stand for files. */
public final class Sketch implements Workbench {
  private final CompiledView view;
  private final Session session;
  private final List<String> statements = new ArrayList<>();

  private Sketch(CompiledView view, Session session) {
    this.view = view;
    this.session = session;
  }

  public static List<String> of(CompiledView view, Refresh.Strategy strategy, Session session) {
    Sketch sketch = new Sketch(view, session);
    if (strategy == Refresh.Strategy.FULL || view.alwaysFull().isPresent()) {
      return List.of(sketch.spell(view.plan().plan()));
    }
    Derivation.Derived derived = Derivation.of(view.plan(), sketch);
    derived
        .state()
        .forEach(
            (index, change) ->
                sketch.statements.add(
                    "-- added to state_" + index + "\n" + sketch.spell(change.plan())));
    derived
        .rows()
        .ifPresent(
            change ->
                sketch.statements.add(
                    "-- added to " + view.name() + "\n" + sketch.spell(change.rows().plan())));
    return sketch.statements;
  }

  private String spell(Plan plan) {
    return session.spell(
        Plans.rewrite(
            plan, node -> node instanceof Plan.Source source ? named(source, "", source) : node));
  }

  private static Plan named(Plan.Source source, String suffix, Plan like) {
    String version = source.version().isPresent() ? "_v" + source.version().getAsLong() : "";
    return new Plan.Held(source.name().replace('.', '_') + version + suffix, like.columns(), 0);
  }

  @Override
  public Sides source(Plan.Source source) {
    Weighted change = new Weighted(named(source, "_change", Weighted.of(source).plan()));
    return new Sides(
        () -> named(source, "_old", source),
        source,
        Optional.of(new Change(change, Change.Quality.PHANTOMS)));
  }

  @Override
  public List<Weighted> state(int index) {
    return List.of(
        new Weighted(
            new Plan.Held(
                "state_" + index,
                Weighted.of(view.plan().stored().get(index)).plan().columns(),
                0)));
  }

  @Override
  public Optional<Plan> once(Plan plan) {
    String name = "step_" + statements.size();
    statements.add("-- " + name + "\n" + spell(plan));
    return Optional.of(new Plan.Held(name, plan.columns(), 0));
  }

  @Override
  public Optional<Row> peek(Plan aggregate) {
    return Optional.empty();
  }

  @Override
  public void reach(Plan rows, Redo redo) {}
}
