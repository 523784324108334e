package io.varve.derive;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.ValueRange;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys that a change touches. NULL is a key like any other. */
final class Keys {
  private final Plan keys;
  private final Workbench bench;
  private @Nullable List<ValueRange> ranges;

  /** The values that these expressions take over rows that are cheap to read again. */
  Keys(Plan rows, List<Expr> values, Workbench bench) {
    this.keys = rows.project(values.stream().map(value -> value.as("(key)")).toList());
    this.bench = bench;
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
        ? narrowed
        : semiJoin(narrowed, matches(columns));
  }

  private static List<Match> matches(List<Expr> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Match(((Expr.Ref) columns.get(i)).index(), i))
        .toList();
  }

  Plan semiJoin(Plan rows, List<Match> matches) {
    return rows.join(
        Plan.Join.Kind.SEMI,
        keys,
        (l, r) ->
            Expr.all(
                matches.stream()
                    .map(match -> range(match).matching(l.ref(match.column()), r.ref(match.key())))
                    .toList()));
  }

  /** A condition on a plan's columns that every match meets, and that statistics can rule out. */
  Expr within(Plan rows, List<Match> matches) {
    return Expr.all(
        matches.stream()
            .map(match -> range(match).contains(rows.scope().ref(match.column())))
            .toList());
  }

  private ValueRange range(Match match) {
    if (ranges == null) {
      List<Aggregation> measures =
          keys.scope().named().stream()
              .flatMap(key -> ValueRange.measures(key.value(), Expr.of(true)).stream())
              .toList();
      ranges =
          bench
              .peek(new Plan.Aggregate(keys, List.of(), measures))
              .map(row -> ValueRange.read(row, 0))
              .orElse(Collections.nCopies(keys.columns().size(), ValueRange.UNKNOWN));
    }
    return ranges.get(match.key());
  }
}
