package io.varve.engine.run;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.VolatileFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs all but the last of a plan's {@link Stages}, and holds what that one reads until closed. */
final class MaterializedStages implements AutoCloseable {
  private static final List<Expr> CLOCK =
      List.of(
          new Expr.Call(VolatileFunction.CURRENT_DATE, List.of(), Type.DATE),
          new Expr.Call(VolatileFunction.CURRENT_TIMESTAMP, List.of(), Type.TIMESTAMP));

  private final Session session;

  /** By the name of the leaf that stands for them. */
  private final Map<String, Plan.Materialized> held = new HashMap<>();

  private @Nullable Row clock;

  MaterializedStages(Session session) {
    this.session = session;
  }

  /** A plan of the same rows that fits one statement. */
  Plan reduce(Plan plan) {
    Stages stages = new Stages(plan);
    if (stages.earlier().isEmpty()) {
      return plan;
    }
    Map<String, String> lastReader = new HashMap<>();
    for (Stages.Stage stage : stages.earlier()) {
      inputsOf(stage.plan()).forEach(name -> lastReader.put(name, stage.leaf().name()));
    }
    inputsOf(stages.last()).forEach(lastReader::remove);
    for (Stages.Stage stage : stages.earlier()) {
      held.put(stage.leaf().name(), evaluate(stage.plan()));
      for (String name : inputsOf(stage.plan())) {
        if (stage.leaf().name().equals(lastReader.get(name)) && held.containsKey(name)) {
          session.release(held.remove(name));
        }
      }
    }
    return bound(stages.last());
  }

  private Plan.Materialized evaluate(Plan stage) {
    if (stage instanceof Plan.Values values && Stages.isLoaded(values)) {
      return session.load(
          values.columns(),
          sink ->
              values
                  .rows()
                  .forEach(row -> sink.add(row.stream().map(Expr.Literal::value).toArray())));
    }
    return session.materialize(bound(stage));
  }

  private static List<String> inputsOf(Plan stage) {
    return Plans.nodes(stage).stream()
        .filter(Plan.Placeholder.class::isInstance)
        .map(node -> ((Plan.Placeholder) node).name())
        .toList();
  }

  private Plan bound(Plan stage) {
    return Plans.rewrite(
        stage,
        node ->
            node instanceof Plan.Placeholder leaf
                ? requireNonNull(held.get(leaf.name()))
                : Plans.mapExpressions(node, this::atOneTime));
  }

  /** A query has one current time, however many statements it takes. */
  private Expr atOneTime(Expr expr) {
    int reading = CLOCK.indexOf(expr);
    if (reading < 0) {
      return Exprs.mapOperands(expr, this::atOneTime);
    }
    if (clock == null) {
      clock = session.only(Positions.ONE_ROW.project(Positions.unnamed(CLOCK)));
    }
    return new Expr.Literal(clock.get(reading), expr.type());
  }

  @Override
  public void close() {
    held.values().forEach(session::release);
    held.clear();
  }
}
