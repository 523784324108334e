package io.varve.plan;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Facts about types. */
public final class Types {
  private Types() {}

  /** Whether values that SQL calls equal are always the same value. */
  public static boolean equalMeansSame(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return equalMeansSame(array.element());
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream().map(Column::type).allMatch(Types::equalMeansSame);
    }
    return !isFloating(type) && !(type instanceof Type.MapOf);
  }

  public static boolean isFloating(Type type) {
    return type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  public static boolean isIntegral(Type type) {
    return integralDigits(type) > 0;
  }

  public static boolean isNumeric(Type type) {
    return isIntegral(type) || isFloating(type) || type instanceof Type.Decimal;
  }

  /** Whether it is DATE or one of the timestamps. */
  public static boolean isTime(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP) || type.equals(Type.TIMESTAMP_NTZ);
  }

  /** Whether SQL compares values of this type: it has no MAP and no calendar interval in it. */
  public static boolean isComparable(Type type) {
    return !(type instanceof Type.MapOf)
        && !type.equals(Type.Interval.CALENDAR)
        && parts(type).stream().allMatch(Types::isComparable);
  }

  /** The types of an array's elements, a map's keys and values, or a struct's fields. */
  public static List<Type> parts(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return List.of(array.element());
    } else if (type instanceof Type.MapOf map) {
      return List.of(map.key(), map.value());
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream().map(Column::type).toList();
    }
    return List.of();
  }

  public static boolean isNested(Type type) {
    return type instanceof Type.ArrayOf
        || type instanceof Type.MapOf
        || type instanceof Type.Struct;
  }

  /** Whether it is an interval, or has one in it. */
  public static boolean hasInterval(Type type) {
    return type instanceof Type.Interval
        || (isNested(type) && parts(type).stream().anyMatch(Types::hasInterval));
  }

  /** The same array, map or struct with other parts. Any other type stays as it is. */
  public static Type mapParts(Type type, UnaryOperator<Type> map) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(map.apply(array.element()));
    } else if (type instanceof Type.MapOf entries) {
      return new Type.MapOf(map.apply(entries.key()), map.apply(entries.value()));
    }
    return type instanceof Type.Struct struct
        ? new Type.Struct(
            struct.fields().stream()
                .map(field -> new Column(field.name(), map.apply(field.type())))
                .toList())
        : type;
  }

  /** As Spark's {@code typeof} spells it. */
  public static String shortName(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> field.name() + ":" + shortName(field.type()))
          .collect(joining(",", "struct<", ">"));
    }
    return isNested(type)
        ? parts(type).stream()
            .map(Types::shortName)
            .collect(joining(",", type instanceof Type.MapOf ? "map<" : "array<", ">"))
        : type.toString().toLowerCase(Locale.ROOT);
  }

  /** The narrowest type that holds every value of both exactly, if there is one. */
  public static Optional<Type> widest(Type a, Type b) {
    if (a.equals(b)) {
      return Optional.of(a);
    } else if (isIntegral(a) && isIntegral(b)) {
      return Optional.of(integralDigits(a) > integralDigits(b) ? a : b);
    } else if ((isFloating(a) || isFloating(b)) && fitsDouble(a) && fitsDouble(b)) {
      return Optional.of(Type.DOUBLE);
    } else if (Set.of(a, b).equals(Set.of(Type.DATE, Type.TIMESTAMP))) {
      return Optional.of(Type.TIMESTAMP);
    }
    return asDecimal(a).flatMap(x -> asDecimal(b).flatMap(y -> widestDecimal(x, y)));
  }

  /** The decimal type that holds every value of an exact numeric type. */
  public static Optional<Type.Decimal> asDecimal(Type type) {
    if (type instanceof Type.Decimal decimal) {
      return Optional.of(decimal);
    }
    return isIntegral(type)
        ? Optional.of(new Type.Decimal(integralDigits(type), 0))
        : Optional.empty();
  }

  private static Optional<Type> widestDecimal(Type.Decimal a, Type.Decimal b) {
    int scale = Math.max(a.scale(), b.scale());
    int precision = scale + Math.max(a.precision() - a.scale(), b.precision() - b.scale());
    return precision <= Type.Decimal.MAX_PRECISION
        ? Optional.of(new Type.Decimal(precision, scale))
        : Optional.empty();
  }

  private static boolean fitsDouble(Type type) {
    return isFloating(type) || (isIntegral(type) && !type.equals(Type.BIGINT));
  }

  /** Spark's digit counts, which give BIGINT one more than it needs. */
  private static int integralDigits(Type type) {
    if (!(type instanceof Type.Simple simple)) {
      return 0;
    }
    return switch (simple) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INT -> 10;
      case BIGINT -> 20;
      case BOOLEAN, FLOAT, DOUBLE, STRING, BINARY, DATE, TIMESTAMP, TIMESTAMP_NTZ, VOID -> 0;
    };
  }
}
