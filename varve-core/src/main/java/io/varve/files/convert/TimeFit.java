package io.varve.files.convert;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.List;

/** Puts a date or time into DATE, TIMESTAMP or TIMESTAMP_NTZ without changing it. */
final class TimeFit {
  private final Type type;
  private final ZoneId zone;
  private final Fault hasTime;
  private final Fault tooFine;
  private final Fault clockChange;

  TimeFit(Column column, ReadOptions options) {
    OptionSyntax syntax = options.syntax();
    this.type = column.type();
    this.zone = options.timeZone();
    hasTime =
        new Fault(
            "has a time of day, which a DATE would lose",
            "keep it with " + syntax.type(column.name(), "TIMESTAMP"));
    tooFine =
        new Fault(
            "is finer than a microsecond",
            "round it, or keep the column as text with " + syntax.type(column.name(), "STRING"));
    clockChange =
        new Fault(
            "was skipped or came twice when the clocks changed in " + zone,
            "write it with its offset, or check " + syntax.of(Option.TIME_ZONE));
  }

  /** The type's Java value, or a {@link Fault}. */
  Object of(Object time) {
    if (time instanceof LocalDate date) {
      if (type == Type.DATE) {
        return date;
      }
      return type == Type.TIMESTAMP ? date.atStartOfDay(zone).toInstant() : date.atStartOfDay();
    } else if (time instanceof Instant instant) {
      return of(instant.atZone(zone));
    }
    LocalDateTime local =
        time instanceof ZonedDateTime zoned ? zoned.toLocalDateTime() : (LocalDateTime) time;
    if (type == Type.DATE) {
      return local.toLocalTime().equals(LocalTime.MIDNIGHT) ? local.toLocalDate() : hasTime;
    } else if (local.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      return tooFine;
    } else if (time instanceof ZonedDateTime zoned) {
      Instant instant = zoned.toInstant();
      return type == Type.TIMESTAMP ? instant : LocalDateTime.ofInstant(instant, zone);
    } else if (type == Type.TIMESTAMP_NTZ) {
      return local;
    } else if (zone instanceof ZoneOffset offset) {
      return local.toInstant(offset);
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    return offsets.size() == 1 ? local.toInstant(offsets.get(0)) : clockChange;
  }
}
