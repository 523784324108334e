package io.varve.files.workbook;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.files.convert.SheetCell;
import io.varve.files.problems.Fault;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;

/** Reads a workbook's times, which count days and are exact to the millisecond. */
final class SerialTimes {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final long MAX_DAYS = 3_000_000;

  /** The 1900 system counts a 29 February 1900, which never was. */
  private static final int MISSING_DAY = 60;

  private static final List<Column> TIME = List.of(new Column("time", Type.TIMESTAMP_NTZ));
  private static final Fault NO_DATE =
      new Fault("is formatted as a date or time, but is none", "correct it, or change its format");

  private SerialTimes() {}

  static SheetCell read(BigDecimal serial, CellFormat.Kind kind, boolean from1904) {
    double days = serial.doubleValue();
    if (days < 0 || days > MAX_DAYS) {
      return new SheetCell(serial.toString(), NO_DATE);
    }
    long millis = Math.round(days * DAY);
    long day = millis / DAY;
    if (kind == CellFormat.Kind.DURATION || (kind == CellFormat.Kind.TIME && day == 0)) {
      return new SheetCell(clock(Duration.ofMillis(millis)), null);
    }
    LocalDate date =
        from1904
            ? LocalDate.of(1904, 1, 1).plusDays(day)
            : LocalDate.of(1899, 12, day < MISSING_DAY ? 31 : 30).plusDays(day);
    if (date.getYear() > 9999 || (!from1904 && (day == 0 || day == MISSING_DAY))) {
      return new SheetCell(serial.toString(), NO_DATE);
    } else if (kind == CellFormat.Kind.DATE && millis % DAY == 0) {
      return new SheetCell(date.toString(), date);
    }
    LocalDateTime time = date.atTime(LocalTime.ofNanoOfDay(millis % DAY * 1_000_000));
    return new SheetCell(Row.of(TIME, time).text(0), time);
  }

  private static String clock(Duration time) {
    String clock =
        String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%03d",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart(),
            time.toMillisPart());
    return time.toMillisPart() == 0 ? clock.substring(0, clock.indexOf('.')) : clock;
  }
}
