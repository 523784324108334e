package io.varve.history.algebra;

import io.varve.Time;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SystemColumns;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.table.scan.RowPositions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A history's rows.
 *
 * @param scan gives those that meet a condition
 * @param located gives the same rows, with their positions in the files if they are stored
 */
public record Versions(
    HistorySchema schema, Function<Expr, Plan> scan, Function<Expr, Plan> located) {
  /** When the rows before a snapshot are just the open versions, this column has their start. */
  public static final String OPENED = "(opened)";

  /** The columns that are needed, besides its values, to close a version where it is stored. */
  public static final List<String> OF_VERSION =
      Stream.concat(Stream.of(OPENED), RowPositions.NAMES.stream()).toList();

  public static Versions of(HistorySchema schema, Plan rows) {
    return new Versions(schema, rows::filter, rows::filter);
  }

  /** The columns that a condition can refer to. */
  public Scope row() {
    return new Scope(schema.columns(), 0);
  }

  public Plan where(Expr condition) {
    return scan.apply(condition);
  }

  /** All rows, including delete markers. */
  public Plan all() {
    return where(Expr.of(true));
  }

  public Expr isOpen() {
    return row().ref(schema.systemColumns().active()).and(schema.systemColumns().isVersion(row()));
  }

  /** {@code validfrom ≤ time < validto}. It is FALSE of a delete marker. */
  public Expr validAt(Time time) {
    SystemColumns systemColumns = schema.systemColumns();
    Expr at = schema.literal(time);
    return Expr.all(
        List.of(
            row().ref(systemColumns.from()).atMost(at),
            row().ref(systemColumns.active()).or(at.lessThan(row().ref(systemColumns.to()))),
            systemColumns.isVersion(row())));
  }

  /** The rows that a change at or after this time can alter. */
  public Plan reaching(Time time) {
    SystemColumns systemColumns = schema.systemColumns();
    return where(
        row()
            .ref(systemColumns.active())
            .or(schema.literal(time).atMost(row().ref(systemColumns.to()))));
  }
}
