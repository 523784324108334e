package io.varve.derive;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys that a change touches. NULL is a key like any other. */
final class Keys {
  private final Plan touched;
  private final List<Expr> values;
  private final DerivationContext context;
  private @Nullable Plan measured;

  /** The values that these expressions take over the rows of an earlier step. */
  Keys(Plan touched, List<Expr> values, DerivationContext context) {
    this.touched = touched;
    this.values = values;
    this.context = context;
  }

  /** A column of some plan, and the position of the key that it must match. */
  record Match(int column, int key) {}

  /**
   * The rows that may match a key in these columns, and perhaps more. Whether those others come out
   * right is left open, since parts of the plan no longer see all their input.
   */
  Plan narrow(Plan rows, List<Expr> columns) {
    return new Narrowing(this).narrow(rows, matches(columns));
  }

  /** {@code rows ⋉ K}: just the rows that match a key in these columns. */
  Plan select(Plan rows, List<Expr> columns) {
    Plan narrowed = narrow(rows, columns);
    return Narrowing.isExact(rows, matches(columns))
        ? ifAny(narrowed)
        : semiJoin(narrowed, matches(columns));
  }

  private static List<Match> matches(List<Expr> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Match(((Expr.Ref) columns.get(i)).index(), i))
        .toList();
  }

  /**
   * The plan's rows if there is any key, and none otherwise. A semi join does that where there are
   * columns to match; without any, all rows are one group, which the change may have left alone.
   */
  Plan ifAny(Plan plan) {
    return values.isEmpty()
        ? new Plan.Join(Plan.Join.Kind.SEMI, plan, touched, Expr.of(true))
        : plan;
  }

  Plan semiJoin(Plan plan, List<Match> matches) {
    if (measured == null) {
      measured =
          context.measureKeys(
              touched.project(values.stream().map(value -> value.as("(key)")).toList()));
    }
    return plan.join(
        Plan.Join.Kind.SEMI,
        measured,
        (l, r) ->
            Expr.all(
                matches.stream()
                    .map(match -> l.ref(match.column()).matches(r.ref(match.key())))
                    .toList()));
  }
}
