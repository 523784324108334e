package io.varve.plan;

import io.varve.Row;
import io.varve.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where some values lie, as a condition that the statistics of files can rule out.
 *
 * @param min null if there is no value, or none that is worth knowing; likewise {@code max}
 */
public record ValueRange(
    boolean hasNull, boolean hasValue, @Nullable Object min, @Nullable Object max) {
  public static final ValueRange UNKNOWN = new ValueRange(true, true, null, null);
  private static final int MEASURES = 4;

  /** The aggregates that {@link #read} takes a range from, of the rows that meet a condition. */
  public static List<Aggregation> measures(Expr value, Expr among) {
    // As FILTER clauses, many of them cost DuckDB the square of their number.
    UnaryOperator<Expr> counted =
        each ->
            among.equals(Expr.of(true)) ? each : new Expr.If(among, each, Expr.nullOf(each.type()));
    Expr bounded = isBounded(value.type()) ? counted.apply(value) : Expr.nullOf(Type.BIGINT);
    return List.of(
        Aggregation.count("(rows)", counted.apply(Expr.of(true))),
        Aggregation.count(
            "(values)",
            isBounded(value.type())
                ? bounded
                : counted.apply(
                    new Expr.If(value.isNull(), Expr.nullOf(Type.BOOLEAN), Expr.of(true)))),
        Aggregation.of("(min)", Aggregation.Kind.MIN, bounded),
        Aggregation.of("(max)", Aggregation.Kind.MAX, bounded));
  }

  /** The ranges whose {@link #measures} a row has, from one position to its end. */
  public static List<ValueRange> read(Row row, int from) {
    List<ValueRange> ranges = new ArrayList<>();
    for (int at = from; at < row.columns().size(); at += MEASURES) {
      ranges.add(
          new ValueRange(
              !Objects.equals(row.get(at), row.get(at + 1)),
              !Objects.equals(row.get(at + 1), 0L),
              row.get(at + 2),
              row.get(at + 3)));
    }
    return ranges;
  }

  /** Files have no bounds for the others, or none that hold NaN. */
  private static boolean isBounded(Type type) {
    return !Types.isNested(type)
        && !Types.isFloating(type)
        && !type.equals(Type.BINARY)
        && !type.equals(Type.VOID);
  }

  /** TRUE of every value in the range. */
  public Expr contains(Expr value) {
    if (!hasValue) {
      return hasNull ? value.isNull() : Expr.of(false);
    } else if (min == null || max == null) {
      return hasNull ? Expr.of(true) : value.isNotNull();
    }
    Expr between =
        new Expr.Literal(min, value.type())
            .atMost(value)
            .and(value.atMost(new Expr.Literal(max, value.type())));
    return hasNull ? between.or(value.isNull()) : between;
  }

  /** Whether a value is one of this range's, NULL matching NULL. */
  public Expr matching(Expr value, Expr ours) {
    // Engines push only plain equality into their scans. It says the same if one side has no NULL.
    // But a scan would pass over a NaN, which some writers leave out of a file's bounds.
    return hasNull || Types.isNested(value.type()) || Types.isFloating(value.type())
        ? value.matches(ours)
        : value.equalTo(ours);
  }
}
