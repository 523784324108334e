package io.varve.function;

import static io.varve.function.FunctionTable.call;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Scalar;
import io.varve.plan.TimeFunction;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds lengths of time. In UTC every day is as long as any other. */
final class Intervals {
  /** A length of some months, or of some microseconds. */
  enum Unit {
    YEAR(12, 0),
    QUARTER(3, 0),
    MONTH(1, 0),
    WEEK(0, 604_800_000_000L),
    DAY(0, 86_400_000_000L),
    HOUR(0, 3_600_000_000L),
    MINUTE(0, 60_000_000),
    SECOND(0, 1_000_000),
    MILLISECOND(0, 1000),
    MICROSECOND(0, 1);

    final int months;
    final long micros;

    Unit(int months, long micros) {
      this.months = months;
      this.micros = micros;
    }

    static Unit of(Arguments a, String name) {
      return Stream.of(values())
          .filter(unit -> name.equalsIgnoreCase(unit.name()) || name.equalsIgnoreCase(unit + "S"))
          .findFirst()
          .orElseThrow(
              () -> a.unsupported("in the unit " + name, "use one of " + List.of(values())));
    }
  }

  private Intervals() {}

  /** Of a time and an amount. A DATE stays one unless the unit is shorter than a day. */
  static Expr add(Arguments a, String name) {
    Unit unit = Unit.of(a, name);
    a.require(Types.isTime(a.type(0)));
    boolean fractional = unit == Unit.SECOND && a.type(1) instanceof Type.Decimal;
    Expr amount = fractional ? a.get(1) : a.as(1, Type.BIGINT);
    boolean wholeDays = unit.micros % Unit.DAY.micros == 0;
    return add(
        a.type(0).equals(Type.DATE) && !wholeDays ? a.as(0, Type.TIMESTAMP) : a.get(0),
        amount,
        unit);
  }

  static Expr add(Expr time, Expr amount, Unit unit) {
    if (!time.type().equals(Type.DATE)) {
      Expr local = Casts.cast(time, Type.TIMESTAMP_NTZ, false);
      Expr later =
          unit.months > 0
              ? shifted(
                  TimeFunction.ADD_MONTHS,
                  local,
                  times(amount, unit.months, Type.INT),
                  ChronoUnit.MONTHS)
              : shifted(
                  TimeFunction.ADD_MICROS,
                  local,
                  times(amount, unit.micros, Type.BIGINT),
                  ChronoUnit.MICROS);
      return Casts.cast(later, time.type(), false);
    }
    return unit.months > 0
        ? shifted(
            TimeFunction.ADD_MONTHS, time, times(amount, unit.months, Type.INT), ChronoUnit.MONTHS)
        : addDays(time, times(amount, unit.micros / Unit.DAY.micros, Type.INT));
  }

  static Expr addDays(Expr date, Expr days) {
    return shifted(TimeFunction.ADD_DAYS, date, days, ChronoUnit.DAYS);
  }

  /** A number of days: an integer no wider than INT. */
  static Expr days(Arguments a, int i) {
    a.require(CommonTypes.of(a.type(i), Type.INT).equals(Optional.of(Type.INT)));
    return a.integer(i);
  }

  private static Expr times(Expr amount, long factor, Type type) {
    if (Casts.bare(amount) instanceof Expr.Literal literal && literal.value() != null) {
      BigDecimal product =
          new BigDecimal(literal.value().toString()).multiply(BigDecimal.valueOf(factor));
      return Casts.cast(Expr.of(product.toBigInteger().toString()), type, false);
    }
    return Casts.cast(
        factor == 1 ? amount : Functions.call("*", List.of(amount, Expr.of(factor))), type, false);
  }

  private static Expr shifted(Scalar function, Expr time, Expr amount, ChronoUnit unit) {
    if (time instanceof Expr.Literal start
        && start.value() instanceof Temporal value
        && amount instanceof Expr.Literal length
        && length.value() instanceof Number number) {
      Temporal later = value.plus(number.longValue(), unit);
      int year = later.get(ChronoField.YEAR);
      if (year >= 1 && year <= 9999) {
        return new Expr.Literal(later, time.type());
      }
    }
    return call(function, time.type(), time, amount);
  }
}
