package io.varve.files.convert;

import io.varve.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Puts a number into a numeric type without changing it. */
final class NumberFit {
  private static final int DOUBLE_DIGITS = 15;
  private static final int FLOAT_DIGITS = 6;

  private NumberFit() {}

  /** The type's Java value, or null if it has none for this number. */
  static @Nullable Object of(BigDecimal number, Type type) {
    if (type instanceof Type.Decimal decimal) {
      return decimal(number, decimal.precision(), decimal.scale());
    } else if (type == Type.DOUBLE) {
      double value = number.doubleValue();
      return keeps(number, value, DOUBLE_DIGITS) ? value : null;
    } else if (type == Type.FLOAT) {
      float value = number.floatValue();
      return keeps(number, value, FLOAT_DIGITS) ? value : null;
    }
    BigDecimal whole = decimal(number, 19, 0);
    if (whole == null || (whole.precision() == 19 && whole.unscaledValue().bitLength() > 63)) {
      return null;
    }
    long value = whole.longValue();
    if (type == Type.INT) {
      return value == (int) value ? Integer.valueOf((int) value) : null;
    } else if (type == Type.SMALLINT) {
      return value == (short) value ? Short.valueOf((short) value) : null;
    } else if (type == Type.TINYINT) {
      return value == (byte) value ? Byte.valueOf((byte) value) : null;
    }
    return value;
  }

  private static @Nullable BigDecimal decimal(BigDecimal number, int precision, int scale) {
    if (number.scale() > scale && number.stripTrailingZeros().scale() > scale) {
      return null;
    }
    BigDecimal scaled = number.setScale(scale, RoundingMode.UNNECESSARY);
    return scaled.precision() <= precision ? scaled : null;
  }

  /**
   * Whether a floating-point value has every digit of the number. None is exactly 0.1, but one is
   * nearer to it than a unit of its last digit.
   */
  private static boolean keeps(BigDecimal number, double value, int safeDigits) {
    if (number.precision() <= safeDigits && Math.abs(number.scale()) < 25) {
      return true;
    }
    if (Double.isInfinite(value)) {
      return false;
    }
    BigDecimal error = new BigDecimal(value).subtract(number).abs();
    return error.compareTo(number.stripTrailingZeros().ulp()) < 0;
  }
}
