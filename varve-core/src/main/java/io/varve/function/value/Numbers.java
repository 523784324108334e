package io.varve.function.value;

import io.varve.Type;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of numbers that take more than a line. */
public final class Numbers {
  private static final String GROUPED = "#,###,###,###,###,###,##0";

  private Numbers() {}

  /**
   * Reads digits up to the first that is none, as an unsigned 64-bit number. A negative target base
   * gives a sign.
   */
  public static @Nullable String conv(String number, int from, int to) {
    String text = number.replaceAll("^ +| +$", "");
    int base = Math.abs(to);
    if (text.isEmpty()
        || Math.min(from, base) < Character.MIN_RADIX
        || Math.max(from, base) > Character.MAX_RADIX) {
      return null;
    }
    boolean negative = text.startsWith("-");
    BigInteger size = BigInteger.ZERO;
    for (int i = negative ? 1 : 0;
        i < text.length() && text.charAt(i) < 128 && Character.digit(text.charAt(i), from) >= 0;
        i++) {
      size =
          size.multiply(BigInteger.valueOf(from))
              .add(BigInteger.valueOf(Character.digit(text.charAt(i), from)));
      if (size.bitLength() > Long.SIZE) {
        throw new IllegalArgumentException("conv overflows on '" + number + "'");
      }
    }
    long value = size.longValue();
    String digits =
        to > 0
            ? Long.toUnsignedString(!negative ? value : value < 0 ? -1 : -value, base)
            : (negative || value < 0 ? "-" : "")
                + Long.toUnsignedString(value < 0 ? -value : value, base);
    return digits.toUpperCase(Locale.ROOT);
  }

  /** With so many places, or by a pattern of {@link DecimalFormat}. */
  public static @Nullable String format(Object number, Object form) {
    if (form instanceof Integer places && places < 0) {
      return null;
    }
    String pattern =
        form instanceof Integer places
            ? GROUPED + (places > 0 ? "." + "0".repeat(places) : "")
            : (String) form;
    return new DecimalFormat(
            pattern.isEmpty() ? GROUPED : pattern, DecimalFormatSymbols.getInstance(Locale.US))
        .format(number);
  }

  public static @Nullable Long bucket(double value, double first, double last, long buckets) {
    if (buckets <= 0
        || buckets == Long.MAX_VALUE
        || Double.isNaN(value)
        || first == last
        || !Double.isFinite(first)
        || !Double.isFinite(last)) {
      return null;
    } else if (first < last ? value < first : value > first) {
      return 0L;
    } else if (first < last ? value >= last : value <= last) {
      return buckets + 1;
    }
    return (long) ((double) buckets * Math.abs(value - first) / Math.abs(last - first)) + 1;
  }

  public static double asinh(double x) {
    return Math.abs(x) >= Math.sqrt(Double.MAX_VALUE) - 1
        ? Math.copySign(StrictMath.log(Math.abs(x)) + StrictMath.log(2), x)
        : StrictMath.log(x + Math.sqrt(x * x + 1));
  }

  public static double acosh(double x) {
    return x >= Math.sqrt(Double.MAX_VALUE)
        ? StrictMath.log(x) + StrictMath.log(2)
        : StrictMath.log(x + Math.sqrt(x * x - 1));
  }

  public static byte bit(long value, Type type, int position) {
    int bits =
        type.equals(Type.TINYINT)
            ? Byte.SIZE
            : type.equals(Type.SMALLINT)
                ? Short.SIZE
                : type.equals(Type.INT) ? Integer.SIZE : Long.SIZE;
    if (position < 0 || position >= bits) {
      throw new IllegalArgumentException(type + " has no bit " + position);
    }
    return (byte) ((value >> position) & 1);
  }
}
