package io.varve.function.value;

import static java.util.Objects.requireNonNull;

import io.varve.IntervalValue;
import io.varve.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads intervals from text, and multiplies them as Spark does. */
public final class IntervalText {
  private static final Pattern LITERAL =
      Pattern.compile("(?i)INTERVAL\\s+([-+]?)'([^']*)'\\s+(.*)");
  private static final Pattern UNIT =
      Pattern.compile("\\s*([-+]?)\\s*(\\d+\\.?\\d{0,9}|\\.\\d{1,9})\\s+([a-z]+?)s?(?:\\s+|$)");
  private static final Map<String, Long> MICROS =
      Map.of(
          "hour",
          3_600_000_000L,
          "minute",
          60_000_000L,
          "second",
          1_000_000L,
          "millisecond",
          1000L,
          "microsecond",
          1L);
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private IntervalText() {}

  /** The length of a field, in months or else in microseconds. */
  public static long size(Type.Interval.Field field) {
    return switch (field) {
      case YEAR -> 12;
      case MONTH -> 1;
      case DAY -> MICROS_PER_DAY;
      case HOUR, MINUTE, SECOND ->
          requireNonNull(MICROS.get(field.name().toLowerCase(Locale.ROOT)));
    };
  }

  /** The months or microseconds of {@code 1 02:03}, or of a whole literal of the type. */
  public static long fields(String text, Type.Interval type) {
    Matcher literal = LITERAL.matcher(text.trim());
    boolean quoted =
        literal.matches()
            && type.toString()
                .equalsIgnoreCase("INTERVAL " + literal.group(3).replaceAll("\\s+", " "));
    StringBuilder form = new StringBuilder("([-+]?)");
    Set<Type.Interval.Field> fields = EnumSet.range(type.from(), type.to());
    for (Type.Interval.Field field : fields) {
      form.append(
          field == type.from()
              ? "(\\d+"
              : switch (field) {
                case YEAR, MONTH -> "-(0*(?:1[01]|\\d)";
                case DAY, HOUR -> " ([01]?\\d|2[0-3]";
                case MINUTE, SECOND -> ":([0-5]?\\d";
              });
      form.append(field == Type.Interval.Field.SECOND ? "(?:\\.\\d{1,9})?)" : ")");
    }
    Matcher parts =
        Pattern.compile(form.toString()).matcher(quoted ? literal.group(2) : text.trim());
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not an " + type);
    }
    BigDecimal total = BigDecimal.ZERO;
    int group = 2;
    for (Type.Interval.Field field : fields) {
      total =
          total.add(new BigDecimal(parts.group(group++)).multiply(BigDecimal.valueOf(size(field))));
    }
    return stored(
        (parts.group(1).equals("-") != (quoted && literal.group(1).equals("-"))
                ? total.negate()
                : total)
            .setScale(0, RoundingMode.DOWN),
        type);
  }

  private static long stored(BigDecimal amount, Type.Interval type) {
    return type.widest().equals(Type.Interval.MONTHS)
        ? amount.intValueExact()
        : amount.longValueExact();
  }

  /** Of text such as {@code 1 year -2 days}. */
  public static IntervalValue units(String text) {
    String words = text.trim().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s", "");
    Matcher part = UNIT.matcher(words);
    int months = 0;
    int days = 0;
    long micros = 0;
    do {
      String unit = part.lookingAt() ? part.group(3) : "";
      if (!(unit.matches("year|month|week|day") || MICROS.containsKey(unit))
          || (part.group(2).contains(".") && !unit.equals("second"))) {
        throw new IllegalArgumentException("'" + text + "' is not an interval");
      }
      BigDecimal amount = new BigDecimal(part.group(1) + part.group(2));
      switch (unit) {
        case "year", "month" ->
            months =
                Math.addExact(
                    months,
                    Math.multiplyExact(amount.intValueExact(), unit.equals("year") ? 12 : 1));
        case "week", "day" ->
            days =
                Math.addExact(
                    days, Math.multiplyExact(amount.intValueExact(), unit.equals("week") ? 7 : 1));
        default ->
            micros =
                Math.addExact(
                    micros,
                    amount
                        .multiply(BigDecimal.valueOf(requireNonNull(MICROS.get(unit))))
                        .setScale(0, RoundingMode.DOWN)
                        .longValueExact());
      }
    } while (part.region(part.end(), words.length()).regionStart() < words.length());
    return new IntervalValue(Type.Interval.CALENDAR, months, days, micros);
  }

  /** Months or microseconds times or over a number, rounded half up. */
  public static long scaled(long amount, Type.Interval type, boolean divide, Number by) {
    if (divide && by.doubleValue() == 0) {
      throw new IllegalArgumentException("division by zero; try_divide would give NULL");
    }
    BigDecimal exact =
        by instanceof BigDecimal decimal
            ? (divide
                ? BigDecimal.valueOf(amount).divide(decimal, 0, RoundingMode.HALF_UP)
                : decimal.multiply(BigDecimal.valueOf(amount)))
            : new BigDecimal(divide ? amount / by.doubleValue() : amount * by.doubleValue());
    return stored(exact.setScale(0, RoundingMode.HALF_UP), type);
  }

  /** A fraction of a month is dropped, and one of a day becomes microseconds. */
  public static IntervalValue scaled(IntervalValue value, boolean divide, double by) {
    if (divide && by == 0) {
      throw new IllegalArgumentException("division by zero; try_divide would give NULL");
    }
    DoubleUnaryOperator scale = amount -> divide ? amount / by : amount * by;
    double days = scale.applyAsDouble(value.days());
    int wholeDays = Math.toIntExact((long) days);
    return new IntervalValue(
        value.type(),
        Math.toIntExact((long) scale.applyAsDouble(value.months())),
        wholeDays,
        Math.round(
            scale.applyAsDouble((double) value.micros()) + MICROS_PER_DAY * (days - wholeDays)));
  }
}
