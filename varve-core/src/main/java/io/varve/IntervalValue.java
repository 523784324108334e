package io.varve;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.StringJoiner;

/**
 * A value of a {@link Type.Interval}. It prints as Spark casts it to text.
 *
 * @param months 0 unless the type has years or months
 * @param days 0 unless the type is {@link Type.Interval#CALENDAR}; the others count days in {@code
 *     micros}
 */
public record IntervalValue(Type.Interval type, int months, int days, long micros) {
  /** The years and months, and the days of a calendar interval. */
  public Period toPeriod() {
    return Period.of(months / 12, months % 12, days);
  }

  /** All that {@link #toPeriod} leaves out. */
  public Duration toDuration() {
    return Duration.of(micros, ChronoUnit.MICROS);
  }

  @Override
  public String toString() {
    return type.equals(Type.Interval.CALENDAR)
        ? inWords()
        : "INTERVAL '" + fields() + "'" + type.toString().substring("INTERVAL".length());
  }

  private String inWords() {
    StringJoiner words = new StringJoiner(" ").setEmptyValue("0 seconds");
    long[] amounts = {
      months / 12, months % 12, days, micros / 3_600_000_000L, micros / 60_000_000 % 60
    };
    String[] units = {"years", "months", "days", "hours", "minutes"};
    for (int i = 0; i < units.length; i++) {
      if (amounts[i] != 0) {
        words.add(amounts[i] + " " + units[i]);
      }
    }
    if (micros % 60_000_000 != 0) {
      words.add(
          BigDecimal.valueOf(micros % 60_000_000, 6).stripTrailingZeros().toPlainString()
              + " seconds");
    }
    return words.toString();
  }

  private String fields() {
    StringBuilder text = new StringBuilder(months < 0 || micros < 0 ? "-" : "");
    BigDecimal rest = BigDecimal.valueOf(months).add(BigDecimal.valueOf(micros, 6)).abs();
    for (Type.Interval.Field field : EnumSet.range(type.from(), type.to())) {
      BigDecimal size =
          BigDecimal.valueOf(
              switch (field) {
                case YEAR -> 12;
                case MONTH, SECOND -> 1;
                case DAY -> 86_400;
                case HOUR -> 3600;
                case MINUTE -> 60;
              });
      BigDecimal amount =
          field == Type.Interval.Field.SECOND ? rest : rest.divideToIntegralValue(size);
      rest = rest.remainder(size);
      if (field != type.from()) {
        text.append(
            field == Type.Interval.Field.MONTH
                ? '-'
                : field == Type.Interval.Field.HOUR ? ' ' : ':');
      }
      text.append(
              field.compareTo(Type.Interval.Field.DAY) > 0 && amount.compareTo(BigDecimal.TEN) < 0
                  ? "0"
                  : "")
          .append(amount.stripTrailingZeros().toPlainString());
    }
    return text.toString();
  }
}
