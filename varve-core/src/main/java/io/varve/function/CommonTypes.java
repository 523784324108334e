package io.varve.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The type in which values of different types meet. Unlike {@link Types#widest}, it may round. */
final class CommonTypes {
  private CommonTypes() {}

  static Optional<Type> of(List<Type> types) {
    Optional<Type> common = Optional.of(Type.VOID);
    for (Type type : types) {
      common = common.flatMap(soFar -> of(soFar, type));
    }
    return common;
  }

  static Optional<Type> of(Type a, Type b) {
    if (a.equals(b) || b.equals(Type.VOID)) {
      return Optional.of(a);
    } else if (a.equals(Type.VOID)) {
      return Optional.of(b);
    } else if (Types.isNested(a) || Types.isNested(b)) {
      return nested(a, b);
    } else if (a instanceof Type.Interval x && b instanceof Type.Interval y) {
      return x.widest().equals(y.widest())
          ? Optional.of(
              new Type.Interval(
                  Collections.min(List.of(x.from(), y.from())),
                  Collections.max(List.of(x.to(), y.to()))))
          : Optional.empty();
    } else if (a instanceof Type.Interval || b instanceof Type.Interval) {
      return Optional.empty();
    } else if (a.equals(Type.STRING) || b.equals(Type.STRING)) {
      Type other = a.equals(Type.STRING) ? b : a;
      return Optional.of(
          Types.isIntegral(other) ? Type.BIGINT : Types.isNumeric(other) ? Type.DOUBLE : other);
    } else if (Types.isTime(a) && Types.isTime(b)) {
      return Optional.of(a.equals(Type.DATE) ? b : b.equals(Type.DATE) ? a : Type.TIMESTAMP);
    }
    return Types.isNumeric(a) && Types.isNumeric(b) ? Optional.of(numeric(a, b)) : Optional.empty();
  }

  private static Type numeric(Type a, Type b) {
    if (Types.isFloating(a) || Types.isFloating(b)) {
      return Type.DOUBLE;
    }
    return Types.widest(a, b)
        .orElseGet(
            () -> {
              // The digits before the point are kept.
              int whole = Math.max(Decimals.whole(Decimals.of(a)), Decimals.whole(Decimals.of(b)));
              return new Type.Decimal(
                  Type.Decimal.MAX_PRECISION, Type.Decimal.MAX_PRECISION - whole);
            });
  }

  private static Optional<Type> nested(Type a, Type b) {
    if (a instanceof Type.ArrayOf x && b instanceof Type.ArrayOf y) {
      return of(x.element(), y.element()).map(Type.ArrayOf::new);
    } else if (a instanceof Type.MapOf x && b instanceof Type.MapOf y) {
      return of(x.key(), y.key())
          .flatMap(key -> of(x.value(), y.value()).map(value -> new Type.MapOf(key, value)));
    } else if (a instanceof Type.Struct x
        && b instanceof Type.Struct y
        && x.fields().size() == y.fields().size()) {
      List<Column> fields = new ArrayList<>();
      for (int i = 0; i < x.fields().size(); i++) {
        Column field = x.fields().get(i);
        Optional<Type> type = of(field.type(), y.fields().get(i).type());
        if (type.isEmpty() || !field.name().equalsIgnoreCase(y.fields().get(i).name())) {
          return Optional.empty();
        }
        fields.add(new Column(field.name(), type.get()));
      }
      return Optional.of(new Type.Struct(fields));
    }
    return Optional.empty();
  }
}
