package io.varve.derive;

import io.varve.Row;
import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys that a change touches. NULL is a key like any other. */
final class Keys {
  private final Plan keys;
  private final Workbench bench;
  private Optional<Row> ranges = Optional.empty();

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
    return columns.isEmpty() ? rows : semiJoin(narrow(rows, columns), matches(columns));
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
                    .map(match -> same(l.ref(match.column()), r.ref(match.key()), match.key()))
                    .toList()));
  }

  /** Engines push only plain equality into their scans. */
  private Expr same(Expr column, Expr key, int position) {
    return range(position).filter(range -> !range.hasNull()).isPresent()
        ? column.equalTo(key)
        : column.matches(key);
  }

  /** A condition on a plan's columns that every match meets, and that statistics can rule out. */
  Expr within(Plan rows, List<Match> matches) {
    return Expr.all(
        matches.stream()
            .flatMap(
                match ->
                    range(match.key())
                        .map(range -> range.contains(rows.scope().ref(match.column())))
                        .stream())
            .toList());
  }

  private record Range(@Nullable Object min, @Nullable Object max, boolean hasNull) {
    Expr contains(Expr column) {
      Expr between =
          min == null
              ? Expr.of(false)
              : new Expr.Literal(min, column.type())
                  .atMost(column)
                  .and(column.atMost(new Expr.Literal(max, column.type())));
      return hasNull ? between.or(column.isNull()) : between;
    }
  }

  private Optional<Range> range(int key) {
    if (!isRanged(keys.columns().get(key).type())) {
      return Optional.empty();
    }
    if (ranges.isEmpty()) {
      List<Aggregation> calls = new ArrayList<>();
      for (Named each : keys.scope().named()) {
        Expr value = isRanged(each.value().type()) ? each.value() : Expr.of(0);
        calls.add(Aggregation.of("(min)", Aggregation.Kind.MIN, value));
        calls.add(Aggregation.of("(max)", Aggregation.Kind.MAX, value));
        calls.add(Aggregation.count("(nulls)").where(value.isNull()));
      }
      ranges = bench.peek(new Plan.Aggregate(keys, List.of(), calls));
    }
    return ranges.map(
        row ->
            new Range(
                row.get(3 * key),
                row.get(3 * key + 1),
                !Long.valueOf(0).equals(row.get(3 * key + 2))));
  }

  private static boolean isRanged(Type type) {
    return !Types.isNested(type) && !Types.isFloating(type) && !type.equals(Type.VOID);
  }
}
