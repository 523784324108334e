package io.varve.function;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.function.value.TextValues;
import io.varve.plan.Expr;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which casts there are. Those of literals are done at once, so that filters reach the files. */
final class Casts {
  private Casts() {}

  static Expr cast(Expr value, Type to, boolean orNull) {
    if (!exists(value.type(), to)) {
      throw VarveException.usage(
          "there is no cast from " + value.type() + " to " + to,
          "use a function that converts it, or cast by way of STRING");
    }
    Expr operand = bare(value);
    if ((Types.hasInterval(to) || Types.hasInterval(value.type()))
        && !operand.equals(Expr.nullOf(value.type()))) {
      return value.type().equals(to) ? value : IntervalCasts.cast(operand, to, orNull);
    }
    if (operand instanceof Expr.Literal literal) {
      if (literal.value() == null) {
        return Expr.nullOf(to);
      }
      // A literal that does not convert fails only if a row comes to need it.
      Object converted = converted(literal.value(), literal.type(), to);
      if (converted != null) {
        return new Expr.Literal(converted, to);
      }
    }
    return operand.type().equals(to) ? operand : new Expr.Cast(operand, to, orNull);
  }

  /** Without a cast to the type that it has anyway. */
  static Expr bare(Expr value) {
    return value instanceof Expr.Cast cast && cast.operand().type().equals(cast.type())
        ? cast.operand()
        : value;
  }

  private static @Nullable Object converted(Object value, Type from, Type to) {
    if (from.equals(to)) {
      return value;
    } else if (value instanceof String text) {
      return TextValues.read(text, to);
    } else if (Types.asDecimal(from).isPresent()
        && (Types.isNumeric(to) || to.equals(Type.STRING))) {
      BigDecimal number = new BigDecimal(value.toString());
      BigDecimal kept = Types.isIntegral(to) ? number.setScale(0, RoundingMode.DOWN) : number;
      return TextValues.read(kept.toPlainString(), to);
    } else if (Types.isTime(from) && Types.isTime(to)) {
      LocalDateTime time =
          value instanceof LocalDate date
              ? date.atStartOfDay()
              : value instanceof Instant instant
                  ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                  : (LocalDateTime) value;
      return to.equals(Type.DATE)
          ? time.toLocalDate()
          : to.equals(Type.TIMESTAMP) ? time.toInstant(ZoneOffset.UTC) : time;
    }
    return null;
  }

  static boolean isAssignable(Type from, Type to) {
    if (Types.isNested(from)) {
      return partwise(from, to, Casts::isAssignable);
    } else if (from instanceof Type.Interval && to instanceof Type.Interval) {
      return IntervalCasts.exists(from, to);
    }
    return from.equals(to)
        || from.equals(Type.VOID)
        || to.equals(Type.STRING)
        || (Types.isNumeric(from) && Types.isNumeric(to))
        || (Types.isTime(from) && Types.isTime(to));
  }

  private static boolean exists(Type from, Type to) {
    if (Types.isNested(from)) {
      return to.equals(Type.STRING) || partwise(from, to, Casts::exists);
    } else if (from instanceof Type.Interval || to instanceof Type.Interval) {
      return IntervalCasts.exists(from, to);
    }
    return isAssignable(from, to)
        || (from.equals(Type.STRING) && !Types.isNested(to) && !to.equals(Type.VOID))
        || (Types.isNumeric(from) && countsAsNumber(to))
        || (Types.isNumeric(to) && countsAsNumber(from));
  }

  private static boolean countsAsNumber(Type type) {
    return type.equals(Type.BOOLEAN) || type.equals(Type.TIMESTAMP);
  }

  static boolean partwise(Type from, Type to, BiPredicate<Type, Type> test) {
    List<Type> a = Types.parts(from);
    List<Type> b = Types.parts(to);
    return from.getClass() == to.getClass()
        && a.size() == b.size()
        && IntStream.range(0, a.size()).allMatch(i -> test.test(a.get(i), b.get(i)));
  }
}
