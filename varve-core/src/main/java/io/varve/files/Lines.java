package io.varve.files;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Splits separated text into records. The caller closes the text. */
final class Lines implements LineSource {
  private static final Fault UNCLOSED =
      Fault.beyondRow(
          "opens a quote that is never closed",
          "close the quote, or copy the file again if it is cut short");
  private static final Fault STRAY =
      Fault.beyondRow(
          "has a quoted cell with more text after its closing quote, or a quote that is not closed",
          "put quotes around the whole cell, and write each quote within it twice");

  private final EndedText text;
  private final Cells cells;
  private final Iterator<Line> records;

  Lines(Reader text, char separator, boolean trim, long firstLine) {
    this.text = new EndedText(text);
    this.cells = new Cells(trim, firstLine);
    this.records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .trimWhitespacesAroundQuotes(true)
            .maxBufferSize(Limits.ROW_CHARACTERS)
            .build(cells, this.text)
            .iterator();
  }

  @Override
  public @Nullable Line next() throws IOException {
    try {
      if (!records.hasNext()) {
        return null;
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Broken broken) {
        throw broken;
      } else if (e.getCause() instanceof CsvParseException cause) {
        boolean full = String.valueOf(cause.getMessage()).contains("buffer size");
        throw new Broken(cells.line(), full ? Limits.TOO_LONG : STRAY);
      }
      throw e;
    }
    if (text.exhausted) {
      throw new Broken(cells.line(), UNCLOSED);
    }
    return records.next();
  }

  /**
   * Adds a last line end. FastCSV lets the end of the text close a quote; with this, only a record
   * that has an open quote reads as far as that.
   */
  private static final class EndedText extends Reader {
    private final Reader text;
    private boolean ended;
    private boolean exhausted;

    EndedText(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (ended) {
        exhausted = true;
        return -1;
      }
      int count = text.read(buffer, offset, length);
      if (count >= 0) {
        return count;
      }
      ended = true;
      buffer[offset] = '\n';
      return 1;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }

  private static final class Cells extends AbstractBaseCsvCallbackHandler<Line> {
    private final boolean trim;
    private final long firstLine;
    private @Nullable String[] cells = new String[16];
    private int size;
    private int characters;

    Cells(boolean trim, long firstLine) {
      this.trim = trim;
      this.firstLine = firstLine;
    }

    long line() {
      return firstLine - 1 + getStartingLineNumber();
    }

    @Override
    protected void handleBegin(long line) {
      size = 0;
      characters = 0;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (index == Limits.COLUMNS || characters > Limits.ROW_CHARACTERS) {
        throw new Broken(line(), index == Limits.COLUMNS ? Limits.TOO_WIDE : Limits.TOO_LONG);
      } else if (size == cells.length) {
        cells = Arrays.copyOf(cells, size * 2);
      }
      // Most cells need no tidying, and looking for that here saves a second pass over them.
      boolean tidy =
          !quoted
              && length > 0
              && !Spaces.isSpace(buffer[offset])
              && !Spaces.isSpace(buffer[offset + length - 1]);
      String cell = new String(buffer, offset, length);
      cells[size++] = tidy ? cell : Line.cellOf(cell, trim);
    }

    @Override
    protected Line buildRecord() {
      return new Line(line(), Arrays.copyOf(cells, size));
    }
  }
}
