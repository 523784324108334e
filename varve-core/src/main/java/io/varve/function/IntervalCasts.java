package io.varve.function;

import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.orNull;
import static io.varve.function.FunctionTable.own;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.transform;

import io.varve.Column;
import io.varve.IntervalValue;
import io.varve.Type;
import io.varve.function.FunctionTable.Implementation;
import io.varve.function.value.IntervalText;
import io.varve.function.value.Invocation;
import io.varve.plan.Expr;
import io.varve.plan.IntervalStorage;
import io.varve.plan.LibraryFunction;
import io.varve.plan.NestedFunction;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Casts to and from intervals, in terms of their {@link IntervalStorage}. */
final class IntervalCasts {
  private static final Type.Decimal SECONDS = new Type.Decimal(19, 6);

  private IntervalCasts() {}

  static void addTo(FunctionTable table) {
    table.implement(LibraryFunction.OWN + "interval_text", c -> value(c).toString());
    Implementation read =
        c -> {
          Type.Interval type = (Type.Interval) Type.parse(c.text(0));
          return type.equals(Type.Interval.CALENDAR)
              ? packed(IntervalText.units(c.text(1)))
              : String.valueOf(IntervalText.fields(c.text(1), type));
        };
    table.implement(LibraryFunction.OWN + "interval", read);
    table.implement(LibraryFunction.OWN + "try_interval", orNull(read));
  }

  /** The number or the struct that holds an interval. Any other value stays as it is. */
  static Expr stored(Expr value) {
    Type storage = IntervalStorage.of(value.type());
    return value instanceof Expr.Cast cast
            && cast.operand().type().equals(storage)
            && value.type() instanceof Type.Interval
        ? cast.operand()
        : value.castTo(storage);
  }

  /** The months, the days and the microseconds of an interval of any type. */
  static List<Expr> parts(Expr interval) {
    Expr stored = stored(interval);
    return stored.type() instanceof Type.Struct
        ? IntStream.range(0, 3).mapToObj(i -> ArrayEdits.part(stored, i)).toList()
        : stored.type().equals(INT)
            ? List.of(stored, integer(0), Expr.of(0))
            : List.of(integer(0), integer(0), stored);
  }

  /** The calendar interval of months, days and microseconds. It is NULL if one of them is. */
  static Expr calendar(List<Expr> parts) {
    return let(
            new Expr.Call(NestedFunction.STRUCT, parts, IntervalStorage.of(Type.Interval.CALENDAR)),
            struct ->
                when(
                    Expr.all(
                        IntStream.range(0, 3)
                            .mapToObj(i -> ArrayEdits.part(struct, i).isNotNull())
                            .toList()),
                    struct))
        .castTo(Type.Interval.CALENDAR);
  }

  /**
   * Calls an own function with the type and the parts of an interval, which {@link #value} reads,
   * and then others.
   */
  static Expr withParts(String function, Expr interval, Expr... others) {
    return let(
        interval,
        value ->
            own(
                function,
                Stream.of(List.of(Expr.of(value.type().toString())), parts(value), List.of(others))
                    .flatMap(List::stream)
                    .toArray(Expr[]::new)));
  }

  static IntervalValue value(Invocation call) {
    return new IntervalValue(
        (Type.Interval) Type.parse(call.text(0)),
        Integer.parseInt(call.text(1)),
        Integer.parseInt(call.text(2)),
        Long.parseLong(call.text(3)));
  }

  /** A calendar interval as the result of an own function. */
  static String packed(IntervalValue value) {
    return value.months() + " " + value.days() + " " + value.micros();
  }

  /** The interval that an own function gave as text. */
  static Expr unpacked(Expr text, Type.Interval type) {
    Type storage = IntervalStorage.of(type);
    return !type.equals(Type.Interval.CALENDAR)
        ? text.castTo(storage).castTo(type)
        : let(
            text,
            all ->
                calendar(
                    IntStream.range(0, 3)
                        .mapToObj(
                            i ->
                                apply("split_part", all, Expr.of(" "), integer(i + 1))
                                    .castTo(Types.parts(storage).get(i)))
                        .toList()));
  }

  /** Whether there is a cast between two types, of which at least one is an interval. */
  static boolean exists(Type from, Type to) {
    Type.Interval interval = (Type.Interval) (from instanceof Type.Interval ? from : to);
    Type other = from instanceof Type.Interval ? to : from;
    return other instanceof Type.Interval second
        ? second.widest().equals(interval.widest())
        : other.equals(STRING)
            || from.equals(Type.VOID)
            || (Types.asDecimal(other).isPresent() && !interval.equals(Type.Interval.CALENDAR));
  }

  /** Of a value that has an interval in its type, or to such a type. */
  static Expr cast(Expr value, Type to, boolean orNull) {
    Type from = value.type();
    if (from.equals(Type.VOID)) {
      return value.castTo(to);
    } else if (Types.isNested(from)) {
      return nested(value, to, orNull);
    } else if (from instanceof Type.Interval own && !(to instanceof Type.Interval)) {
      if (to.equals(STRING)) {
        return withParts("interval_text", value);
      }
      Expr count =
          own.to() == Type.Interval.Field.SECOND && to instanceof Type.Decimal
              ? seconds(stored(value))
              : apply("div", stored(value), Expr.of(IntervalText.size(own.to())));
      return Casts.cast(count, to, orNull);
    }
    Type.Interval type = (Type.Interval) to;
    if (from.equals(STRING)) {
      return unpacked(
          own(orNull ? "try_interval" : "interval", Expr.of(type.toString()), value), type);
    }
    Expr size = Expr.of(IntervalText.size(type.to()));
    String times = orNull ? "try_multiply" : "*";
    if (from instanceof Type.Interval own && own.to().compareTo(type.to()) <= 0) {
      return stored(value).castTo(to);
    }
    Expr amount =
        from instanceof Type.Interval
            ? apply("*", apply("div", stored(value), size), size)
            : from instanceof Type.Decimal
                ? apply("round", apply(times, value, size))
                : apply(times, value, size);
    Expr stored = Casts.cast(amount, IntervalStorage.of(type), orNull);
    // Only seconds have a fraction.
    return from instanceof Type.Decimal && type.to() != Type.Interval.Field.SECOND
        ? cast(stored.castTo(type.widest()), type, orNull)
        : stored.castTo(type);
  }

  static Expr seconds(Expr micros) {
    return apply("*", micros, new Expr.Literal(BigDecimal.valueOf(1, 6), new Type.Decimal(6, 6)))
        .castTo(SECONDS);
  }

  private static Expr nested(Expr value, Type to, boolean orNull) {
    if (!Types.isNested(to)) {
      return Casts.cast(cast(value, asText(value.type()), orNull), to, orNull);
    }
    List<Type> parts = Types.parts(to);
    if (to instanceof Type.ArrayOf) {
      return transform(value, element -> Casts.cast(element, parts.get(0), orNull));
    } else if (to instanceof Type.Struct) {
      return let(
          value,
          struct ->
              when(
                  struct.isNotNull(),
                  new Expr.Call(
                      NestedFunction.STRUCT,
                      IntStream.range(0, parts.size())
                          .mapToObj(
                              i -> Casts.cast(ArrayEdits.part(struct, i), parts.get(i), orNull))
                          .toList(),
                      to)));
    }
    return ArrayEdits.toMap(
        Casts.cast(
            apply("map_entries", value),
            new Type.ArrayOf(
                new Type.Struct(
                    List.of(new Column("key", parts.get(0)), new Column("value", parts.get(1))))),
            orNull));
  }

  private static Type asText(Type type) {
    return type instanceof Type.Interval ? STRING : Types.mapParts(type, IntervalCasts::asText);
  }
}
