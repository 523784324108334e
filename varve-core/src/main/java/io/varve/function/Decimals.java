package io.varve.function;

import io.varve.Type;
import io.varve.Type.Decimal;
import io.varve.plan.Expr;
import io.varve.plan.Types;
import java.math.BigDecimal;

/** The precision and scale of decimal results. */
public final class Decimals {
  private static final int LEAST_ADJUSTED_SCALE = 6;

  private Decimals() {}

  static Decimal of(Type exact) {
    return Types.asDecimal(exact).orElseThrow();
  }

  /** The digits before the point. */
  static int whole(Decimal type) {
    return type.precision() - type.scale();
  }

  /** An integer literal that meets a decimal has just the digits that it needs. */
  static Expr narrowed(Expr operand, Type other) {
    if (other instanceof Decimal
        && operand instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && Types.isIntegral(literal.type())
        && !literal.type().equals(Type.TINYINT)) {
      BigDecimal value = BigDecimal.valueOf(number.longValue());
      return new Expr.Literal(value, new Decimal(value.precision(), 0));
    }
    return operand;
  }

  public static Decimal sum(Decimal a, Decimal b) {
    int scale = Math.max(a.scale(), b.scale());
    return adjusted(Math.max(whole(a), whole(b)) + scale + 1, scale);
  }

  public static Decimal product(Decimal a, Decimal b) {
    return adjusted(a.precision() + b.precision() + 1, a.scale() + b.scale());
  }

  public static Decimal ratio(Decimal a, Decimal b) {
    int scale = Math.max(LEAST_ADJUSTED_SCALE, a.scale() + b.precision() + 1);
    return adjusted(whole(a) + b.scale() + scale, scale);
  }

  static Decimal remainder(Decimal a, Decimal b) {
    int scale = Math.max(a.scale(), b.scale());
    return adjusted(Math.min(whole(a), whole(b)) + scale, scale);
  }

  static Decimal rounded(Decimal type, int places) {
    int scale = Math.max(0, Math.min(type.scale(), places));
    return bounded(Math.max(whole(type), -places) + 1 + scale, scale);
  }

  static Decimal bounded(int precision, int scale) {
    return new Decimal(
        Math.min(precision, Decimal.MAX_PRECISION), Math.min(scale, Decimal.MAX_PRECISION));
  }

  /** Beyond 38 digits, those behind the point give way, down to six. */
  private static Decimal adjusted(int precision, int scale) {
    int excess = Math.max(0, precision - Decimal.MAX_PRECISION);
    return bounded(precision, Math.max(scale - excess, Math.min(scale, LEAST_ADJUSTED_SCALE)));
  }
}
