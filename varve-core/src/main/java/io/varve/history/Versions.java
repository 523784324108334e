package io.varve.history;

import io.varve.Time;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.table.Places;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A history's rows.
 *
 * @param scan gives those that meet a condition
 * @param located gives the same rows, with their positions in the files if they are stored
 */
record Versions(Shape schema, Function<Expr, Plan> scan, Function<Expr, Plan> located) {
  /** When the rows before a snapshot are just the open versions, this column has their start. */
  static final String OPENED = "(opened)";

  /** The columns that are needed, besides its values, to close a version where it is stored. */
  static final List<String> OF_VERSION =
      Stream.concat(Stream.of(OPENED), Places.NAMES.stream()).toList();

  static Versions of(Shape schema, Plan rows) {
    return new Versions(schema, rows::filter, rows::filter);
  }

  /** The columns that a condition can refer to. */
  Scope row() {
    return new Scope(schema.columns(), 0);
  }

  Plan where(Expr condition) {
    return scan.apply(condition);
  }

  /** All rows, including delete markers. */
  Plan all() {
    return where(Expr.of(true));
  }

  Expr isOpen() {
    return row().ref(schema.systemColumns().active()).and(schema.systemColumns().isVersion(row()));
  }

  /** {@code validfrom ≤ time < validto}. It is FALSE of a delete marker. */
  Expr validAt(Time time) {
    Output systemColumns = schema.systemColumns();
    Expr at = schema.literal(time);
    return Expr.all(
        List.of(
            row().ref(systemColumns.from()).atMost(at),
            row().ref(systemColumns.active()).or(at.lessThan(row().ref(systemColumns.to()))),
            systemColumns.isVersion(row())));
  }

  /** The rows that a change at or after this time can alter. */
  Plan reaching(Time time) {
    Output systemColumns = schema.systemColumns();
    return where(
        row()
            .ref(systemColumns.active())
            .or(schema.literal(time).atMost(row().ref(systemColumns.to()))));
  }
}
