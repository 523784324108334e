package io.varve.files.workbook;

import io.varve.files.convert.SheetCell;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.Line;
import java.io.IOException;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Streams a sheet's rows as records, hidden ones too. */
final class SheetRows implements AutoCloseable {
  private final SheetCells cells;
  private final Stream<Row> stream;
  private final Iterator<Row> rows;
  private long number;

  SheetRows(WorkbookArchive archive, ReadableWorkbook book, Sheet sheet, ReadOptions options)
      throws IOException {
    cells = new SheetCells(archive, book.isDate1904(), options);
    stream = parsing(sheet::openStream);
    rows = stream.iterator();
  }

  /** FastExcel throws whatever a malformed part happens to cause. */
  static <T> T parsing(IOSupplier<T> step) throws IOException {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The next row up to its last filled cell, but at least so wide; or null at the end. */
  @Nullable Line next(int width) throws IOException {
    if (!parsing(rows::hasNext)) {
      return null;
    }
    Row row = rows.next();
    // A row need not state its number.
    number = Math.max(number + 1, row.getRowNum());
    int size = row.getCellCount();
    while (size > width && read(row, size - 1).text() == null) {
      size--;
    }
    if (size > Limits.COLUMNS) {
      throw new UnreadableFileException(number, Limits.TOO_WIDE);
    }
    @Nullable String[] texts = new String[Math.max(size, width)];
    @Nullable Object[] values = new Object[size];
    long characters = 0;
    for (int i = 0; i < size; i++) {
      SheetCell cell = read(row, i);
      String text = cell.text();
      texts[i] = text;
      values[i] = cell.value();
      characters += text == null ? 0 : text.length();
    }
    if (characters > Limits.ROW_CHARACTERS) {
      throw new UnreadableFileException(number, Limits.TOO_LONG);
    }
    return new Line(number, texts, values, null);
  }

  private SheetCell read(Row row, int position) {
    Cell cell = row.getCell(position);
    return cell == null ? SheetCell.EMPTY : cells.read(cell);
  }

  @Override
  public void close() {
    stream.close();
  }
}
