package io.varve.export;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes rows as one sheet. What a number or date cell would change is written as text. */
final class WorkbookResult {
  private static final int MAX_TEXT = 32_767;
  private static final int KEPT_DIGITS = 15;
  private static final int MAX_PLACES_SHOWN = 30;
  private static final int ROWS_IN_MEMORY = 256;
  private static final int DATE_WIDTH = 12;
  private static final int TIME_WIDTH = 24;

  /** Spreadsheet programs disagree about the days before this. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

  /** What XML cannot hold, which FastExcel would drop, and what would read as an escape of it. */
  private static final Pattern TO_ESCAPE =
      Pattern.compile(
          "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x{d800}-\\x{dfff}\\x{fffe}\\x{ffff}]|_(?=x\\p{XDigit}{4})");

  private final String name;
  private final List<Column> columns;
  private final Worksheet sheet;
  private int row;

  private WorkbookResult(String name, List<Column> columns, Worksheet sheet) {
    this.name = name;
    this.columns = columns;
    this.sheet = sheet;
  }

  /** Writes to {@code file}, which errors call {@code name}. */
  static void write(String name, List<Column> columns, Iterable<Row> rows, OutputStream file)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(file)) {
      Workbook book = new Workbook(out, "Varve", null);
      WorkbookResult result = new WorkbookResult(name, columns, book.newWorksheet("Result"));
      result.header();
      for (Row each : rows) {
        result.add(each);
      }
      book.finish();
    }
  }

  private void header() {
    if (columns.size() > Worksheet.MAX_COLS) {
      throw refused("more than %,d columns", Worksheet.MAX_COLS);
    }
    sheet.freezePane(0, 1);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      text(i, column.name());
      sheet.style(0, i).bold().set();
      // A date that is wider than its column shows as ####.
      boolean timed = column.type() == Type.TIMESTAMP || column.type() == Type.TIMESTAMP_NTZ;
      if (timed || column.type() == Type.DATE) {
        int width = Math.max(timed ? TIME_WIDTH : DATE_WIDTH, column.name().length() + 2);
        sheet.width(i, Math.min(width, Worksheet.MAX_COL_WIDTH));
      }
    }
  }

  private void add(Row values) throws IOException {
    if (++row == Worksheet.MAX_ROWS) {
      throw refused("more than %,d rows below its header", Worksheet.MAX_ROWS - 1);
    }
    for (int i = 0; i < columns.size(); i++) {
      Object value = values.get(i);
      if (value != null && !typed(i, value)) {
        text(i, String.valueOf(values.text(i)));
      }
    }
    if (row % ROWS_IN_MEMORY == 0) {
      sheet.flush();
    }
  }

  /** Writes a value as what it is, if a cell can hold it exactly. */
  private boolean typed(int column, Object value) {
    if (value instanceof Boolean truth) {
      sheet.value(row, column, truth);
      return true;
    } else if (value instanceof Double || value instanceof Float) {
      return floating(column, Double.parseDouble(value.toString()));
    } else if (value instanceof Number number) {
      return exact(column, new BigDecimal(number.toString()));
    } else if (value instanceof LocalDate date) {
      return time(column, date.atStartOfDay(), "yyyy-mm-dd");
    } else if (value instanceof Instant instant) {
      return typed(column, LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    } else if (value instanceof LocalDateTime time) {
      int nanos = time.get(ChronoField.NANO_OF_SECOND);
      return nanos % 1_000_000 == 0
          && time(column, time, nanos == 0 ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd hh:mm:ss.000");
    }
    return false;
  }

  private boolean floating(int column, double value) {
    boolean zero = Double.valueOf(value).equals(0.0);
    if (!zero && !(Double.isFinite(value) && Math.abs(value) >= Double.MIN_NORMAL)) {
      return false;
    }
    sheet.value(row, column, value);
    return true;
  }

  private boolean exact(int column, BigDecimal number) {
    if (number.stripTrailingZeros().precision() > KEPT_DIGITS
        || number.precision() - number.scale() > KEPT_DIGITS
        || number.scale() > MAX_PLACES_SHOWN) {
      return false;
    }
    sheet.value(row, column, number);
    // The general format would drop a decimal's last zeros, and show a long id as 1.23457E+11.
    if (number.scale() > 0 || number.precision() > 10) {
      format(column, number.scale() > 0 ? "0." + "0".repeat(number.scale()) : "0");
    }
    return true;
  }

  private boolean time(int column, LocalDateTime time, String format) {
    if (time.toLocalDate().isBefore(FIRST_DAY) || time.getYear() > 9999) {
      return false;
    }
    sheet.value(row, column, time);
    format(column, format);
    return true;
  }

  private void text(int column, String text) {
    if (text.length() > MAX_TEXT) {
      throw refused(
          "the %,d characters of %s in row %,d, but at most %,d",
          text.length(), columns.get(column).name(), row, MAX_TEXT);
    }
    String escaped =
        TO_ESCAPE.matcher(text).replaceAll(c -> "_x%04X_".formatted((int) c.group().charAt(0)));
    if (escaped.equals(escaped.strip()) && !escaped.contains("\n")) {
      sheet.inlineString(row, column, escaped);
    } else {
      // Only rich text is marked so that its spaces are kept.
      sheet.inlineString(row, column, RichText.builder().run(escaped).end().build());
    }
    // So that it does not become a formula even when someone edits the cell.
    if (!text.isEmpty() && "=+-@".indexOf(text.charAt(0)) >= 0) {
      format(column, "@");
    }
  }

  private void format(int column, String format) {
    sheet.style(row, column).format(format).set();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the classpath.
  private VarveException refused(String what, Object... values) {
    return VarveException.data(
        name + " was not written: a sheet cannot hold " + String.format(Locale.ROOT, what, values),
        "write a .csv or .parquet file instead");
  }
}
