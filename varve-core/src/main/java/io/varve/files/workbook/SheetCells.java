package io.varve.files.workbook;

import io.varve.Option;
import io.varve.files.convert.SheetCell;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.files.records.Line;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Reads the values that the cells of one workbook store, which is not always what they show. */
final class SheetCells {
  private static final int KEPT_DIGITS = 15;
  private static final Pattern ERROR = Pattern.compile("#(?:N/A|GETTING_DATA|[A-Z]+(?:/0)?[!?])");

  /** How a workbook spells the characters that XML cannot hold. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private static final Fault UNCALCULATED =
      new Fault(
          "is a formula that has not been calculated",
          "open the workbook in a spreadsheet program, and save it");

  private final WorkbookArchive archive;
  private final boolean from1904;
  private final boolean trim;
  private final Fault error;
  private final Map<Integer, CellFormat> formats = new HashMap<>();

  SheetCells(WorkbookArchive archive, boolean from1904, ReadOptions options) {
    this.archive = archive;
    this.from1904 = from1904;
    this.trim = options.trim();
    error =
        new Fault(
            "is an error, not a value",
            "correct it, or give " + options.syntax().of(Option.NULL_TEXT) + " if it means NULL");
  }

  SheetCell read(Cell cell) {
    Object value = cell.getValue();
    String raw = cell.getRawValue();
    boolean formula = cell.getFormula() != null;
    if (formula && isUncalculated(raw)) {
      return new SheetCell("=" + cell.getFormula(), UNCALCULATED);
    } else if (raw == null || raw.isEmpty()) {
      return SheetCell.EMPTY;
    } else if (value instanceof BigDecimal number) {
      return number(cell, number, formula);
    } else if (value instanceof Boolean truth) {
      return new SheetCell(truth.toString(), null);
    } else if (value == null
        || cell.getType() == CellType.ERROR
        // FastExcel gives a formula's error as its text.
        || (formula && ERROR.matcher(raw).matches())) {
      return new SheetCell(raw, error);
    }
    String text = Line.cellOf(raw.contains("_x") ? unescaped(raw) : raw, trim);
    return new SheetCell(text, text == null ? null : Fault.ofUnpaired(text));
  }

  /** Libraries that write formulas store nothing as their result, or 0. */
  private boolean isUncalculated(@Nullable String raw) {
    if (raw == null) {
      return true;
    }
    return raw.isEmpty()
        ? archive.uncalculated() || !archive.hasTextResults()
        : archive.uncalculated() && raw.equals("0");
  }

  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  private SheetCell number(Cell cell, BigDecimal stored, boolean formula) {
    if (stored.precision() > Limits.NUMBER_CHARACTERS
        || Math.abs((long) stored.scale()) > Limits.NUMBER_CHARACTERS) {
      return new SheetCell(cell.getRawValue(), error);
    }
    Integer id = cell.getDataFormatId();
    CellFormat format =
        id == null
            ? CellFormat.GENERAL
            : formats.computeIfAbsent(id, key -> CellFormat.of(key, cell.getDataFormatString()));
    if (format.kind() != CellFormat.Kind.NUMBER) {
      return SerialTimes.read(stored, format.kind(), from1904);
    }
    BigDecimal number = meant(stored.stripTrailingZeros(), formula);
    String text = number.toPlainString();
    if (isRounded(number, cell.getRawValue())) {
      return new SheetCell(text, new SheetCell.Rounded(number));
    }
    int zeros = number.signum() < 0 || number.scale() > 0 ? 0 : format.digits() - text.length();
    return new SheetCell(zeros > 0 ? "0".repeat(zeros) + text : text, number);
  }

  /**
   * A workbook stores 1.1 as 1.1000000000000001, the first 17 digits of its binary value. A formula
   * also gathers errors in those last digits, which spreadsheets hide by showing 15.
   */
  private static BigDecimal meant(BigDecimal stored, boolean formula) {
    if (stored.precision() <= KEPT_DIGITS || stored.scale() <= 0) {
      return stored;
    } else if (formula) {
      return rounded(stored, KEPT_DIGITS);
    }
    double binary = stored.doubleValue();
    if (Double.isInfinite(binary)
        || rounded(new BigDecimal(binary), stored.precision()).compareTo(stored) != 0) {
      return stored;
    }
    for (int digits = KEPT_DIGITS; digits < stored.precision(); digits++) {
      if (rounded(stored, digits).doubleValue() == binary) {
        return rounded(stored, digits);
      }
    }
    return stored;
  }

  private static BigDecimal rounded(BigDecimal number, int digits) {
    return number.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
  }

  /** A long id, typed as a number, ends in zeros from its 16th digit; a round trillion is real. */
  private static boolean isRounded(BigDecimal number, String raw) {
    return number.precision() - number.scale() > KEPT_DIGITS
        && number.precision() >= 10
        && (number.precision() <= KEPT_DIGITS || raw.contains("E") || raw.contains("e"));
  }
}
