package io.varve.files.convert;

import io.varve.files.problems.Fault;
import io.varve.files.records.Line;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a sheet.
 *
 * @param text what a column of text gets; null if the cell is empty
 * @param value see {@link Line#value}
 */
public record SheetCell(@Nullable String text, @Nullable Object value) {
  public static final SheetCell EMPTY = new SheetCell(null, null);

  /** A number whose last digits the workbook has probably lost. */
  public record Rounded(BigDecimal number) {
    static final Fault FAULT =
        new Fault(
            "has more digits than the 15 that a workbook keeps of a number",
            "format the column as text, and fill it again from its source");
  }
}
