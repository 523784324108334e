package io.varve.derive;

import io.varve.Column;
import io.varve.plan.ComputedColumns;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Restates each operator in the form that its rule takes. The rows stay the same. */
final class Preparation {
  private Preparation() {}

  static Plan of(Plan query) {
    return Plans.rewrite(query, Preparation::restate);
  }

  private static Plan restate(Plan node) {
    if (node instanceof Plan.Project project) {
      return readingOnlyWhatItNeeds(project);
    } else if (node instanceof Plan.Join join && join.kind() == Plan.Join.Kind.FULL) {
      return asTwoJoins(join);
    } else if (node instanceof Plan.Sort sort) {
      return Ties.broken(sort);
    } else if (node instanceof Plan.Aggregate aggregate) {
      ComputedColumns keys = asColumns(aggregate.input(), Accumulators.inputKeys(aggregate));
      List<Named> named =
          aggregate.keys().stream().map(key -> keys.column(key.value()).as(key.name())).toList();
      return Accumulators.restate(new Plan.Aggregate(keys.plan(), named, aggregate.aggregates()));
    } else if (node instanceof Plan.Window window) {
      ComputedColumns keys = asColumns(window.input(), window.partition());
      Plan plan =
          Ties.broken(
              new Plan.Window(
                  keys.plan(),
                  window.partition().stream().map(keys::column).toList(),
                  window.order(),
                  window.calls()));
      return keys.hiddenIn(plan);
    }
    return node;
  }

  /** Gives each key a column, since only columns can be narrowed. */
  private static ComputedColumns asColumns(Plan input, List<Expr> keys) {
    return new ComputedColumns(
        input, keys.stream().filter(key -> !(key instanceof Expr.Ref)).toList());
  }

  /** {@code A ⟗ B = A ⟕ B + pad(B ▷ A)}. */
  private static Plan asTwoJoins(Plan.Join join) {
    int left = join.left().columns().size();
    int right = join.right().columns().size();
    Expr swapped =
        Exprs.mapRefs(
            join.on(),
            ref -> new Expr.Ref(ref.index() + (ref.index() < left ? right : -left), ref.type()));
    Plan unmatched = new Plan.Join(Plan.Join.Kind.ANTI, join.right(), join.left(), swapped);
    List<Named> padded = new ArrayList<>();
    join.left()
        .columns()
        .forEach(column -> padded.add(Expr.nullOf(column.type()).as(column.name())));
    padded.addAll(unmatched.scope().named());
    return Plan.union(
        List.of(
            new Plan.Join(Plan.Join.Kind.LEFT, join.left(), join.right(), join.on()),
            unmatched.project(padded)));
  }

  /**
   * Lists in a source only the columns that are used. A change in the others then cancels at once,
   * and a column that the table gains leaves the plan as it was.
   */
  private static Plan readingOnlyWhatItNeeds(Plan.Project project) {
    Expr condition =
        project.input() instanceof Plan.Filter filter ? filter.condition() : Expr.of(true);
    Plan below = project.input() instanceof Plan.Filter filter ? filter.input() : project.input();
    if (!(below instanceof Plan.Source source)) {
      return project;
    }
    List<Integer> used =
        Stream.concat(Stream.of(condition), Plans.expressions(project).stream())
            .flatMap(expr -> Exprs.refs(expr).stream())
            .map(Expr.Ref::index)
            .distinct()
            .sorted()
            .toList();
    List<Column> columns =
        used.isEmpty()
            ? source.columns().subList(0, 1)
            : used.stream().map(source.columns()::get).toList();
    UnaryOperator<Expr> moved =
        expr -> Exprs.mapRefs(expr, ref -> new Expr.Ref(used.indexOf(ref.index()), ref.type()));
    Plan read =
        new Plan.Source(source.name(), source.version(), columns).filter(moved.apply(condition));
    List<Named> outputs =
        project.outputs().stream()
            .map(output -> moved.apply(output.value()).as(output.name()))
            .toList();
    return outputs.equals(read.scope().named()) ? read : read.project(outputs);
  }
}
