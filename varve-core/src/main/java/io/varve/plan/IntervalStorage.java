package io.varve.plan;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.IntervalValue;
import io.varve.Row;
import io.varve.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces intervals by the numbers that hold them, so that no engine and no stored state has to
 * know the type. In a plan, a cast between an interval and its storage changes the label and not
 * the value.
 */
public final class IntervalStorage {
  private static final Type CALENDAR =
      new Type.Struct(
          List.of(
              new Column("months", Type.INT),
              new Column("days", Type.INT),
              new Column("micros", Type.BIGINT)));

  private IntervalStorage() {}

  /**
   * INT months, BIGINT microseconds, or a struct of months, days and microseconds, at any depth.
   */
  public static Type of(Type type) {
    if (type instanceof Type.Interval interval) {
      return interval.equals(Type.Interval.CALENDAR)
          ? CALENDAR
          : interval.widest().equals(Type.Interval.MONTHS) ? Type.INT : Type.BIGINT;
    }
    return Types.mapParts(type, IntervalStorage::of);
  }

  /** The plan with no interval in it. One that has none is returned as it is. */
  public static Plan erased(Plan plan) {
    return Plans.nodes(plan).stream().anyMatch(IntervalStorage::mentionsInterval)
        ? Plans.rewrite(plan, IntervalStorage::operator)
        : plan;
  }

  /** The same, but for a last projection that gives the outputs their types back. */
  public static Plan erasedInside(Plan plan) {
    Plan erased = erased(plan);
    List<Column> columns = plan.columns();
    return erased.columns().equals(columns)
        ? erased
        : erased.project(
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        erased
                            .scope()
                            .ref(i)
                            .castTo(columns.get(i).type())
                            .as(columns.get(i).name()))
                .toList());
  }

  /** The Java value of a type, from that of its storage. */
  public static @Nullable Object restored(@Nullable Object stored, Type type) {
    if (stored == null || !Types.hasInterval(type)) {
      return stored;
    } else if (type instanceof Type.Interval interval) {
      return stored instanceof Row row
          ? new IntervalValue(
              interval,
              (Integer) requireNonNull(row.get(0)),
              (Integer) requireNonNull(row.get(1)),
              (Long) requireNonNull(row.get(2)))
          : stored instanceof Integer months
              ? new IntervalValue(interval, months, 0, 0)
              : new IntervalValue(interval, 0, 0, (Long) stored);
    } else if (type instanceof Type.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) stored)
          .forEach(
              (key, value) -> entries.put(restored(key, map.key()), restored(value, map.value())));
      return entries;
    } else if (type instanceof Type.Struct struct) {
      return Row.of(
          struct.fields(),
          IntStream.range(0, struct.fields().size())
              .mapToObj(i -> restored(((Row) stored).get(i), struct.fields().get(i).type()))
              .toArray());
    }
    return ((List<?>) stored)
        .stream().map(element -> restored(element, Types.parts(type).get(0))).toList();
  }

  private static boolean mentionsInterval(Plan node) {
    return node instanceof Plan.Leaf
        ? node.types().stream().anyMatch(Types::hasInterval)
        : Plans.expressions(node).stream().anyMatch(IntervalStorage::mentionsInterval);
  }

  private static boolean mentionsInterval(Expr expr) {
    return Types.hasInterval(expr.type())
        || Exprs.operands(expr).stream().anyMatch(IntervalStorage::mentionsInterval);
  }

  private static Plan operator(Plan node) {
    Plan plan = Plans.mapExpressions(node, IntervalStorage::erased);
    if (plan instanceof Plan.Values values) {
      return new Plan.Values(
          columns(plan),
          values.rows().stream()
              .map(row -> row.stream().map(value -> (Expr.Literal) erased(value)).toList())
              .toList());
    } else if (plan instanceof Plan.Materialized rows) {
      return new Plan.Materialized(rows.name(), columns(plan), rows.rows());
    } else if (plan instanceof Plan.Previous previous) {
      return new Plan.Previous(previous.name(), columns(plan));
    } else if (plan instanceof Plan.Aggregate groups) {
      return new Plan.Aggregate(
          groups.input(),
          groups.keys(),
          groups.aggregates().stream().map(IntervalStorage::erased).toList());
    }
    return plan instanceof Plan.Window window
        ? new Plan.Window(
            window.input(),
            window.partition(),
            window.order(),
            window.calls().stream().map(IntervalStorage::erased).toList())
        : plan;
  }

  private static List<Column> columns(Plan plan) {
    return ((Type.Struct) of(new Type.Struct(plan.columns()))).fields();
  }

  private static Aggregation erased(Aggregation call) {
    return new Aggregation(
        call.name(), call.kind(), call.operands(), call.distinct(), call.filter(), of(call.type()));
  }

  private static WindowCall erased(WindowCall call) {
    return new WindowCall(
        call.name(),
        call.kind(),
        call.operands(),
        of(call.type()),
        call.frame(),
        call.ignoreNulls(),
        call.aggregate().map(IntervalStorage::erased));
  }

  private static Expr erased(Expr expr) {
    Expr inner = Exprs.mapOperands(expr, IntervalStorage::erased);
    Type type = of(expr.type());
    return switch (inner.tag()) {
      case REF -> new Expr.Ref(((Expr.Ref) inner).index(), type);
      case LITERAL -> new Expr.Literal(((Expr.Literal) inner).value(), type);
      case CALL -> new Expr.Call(((Expr.Call) inner).function(), Exprs.operands(inner), type);
      case CAST ->
          ((Expr.Cast) inner).operand().type().equals(type)
              ? ((Expr.Cast) inner).operand()
              : new Expr.Cast(((Expr.Cast) inner).operand(), type, ((Expr.Cast) inner).orNull());
      case IF -> inner;
    };
  }
}
