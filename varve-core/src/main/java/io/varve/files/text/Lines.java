package io.varve.files.text;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.varve.Option;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.Quoting;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.Line;
import io.varve.files.records.LineSource;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits separated text into records. The caller closes the text. */
final class Lines implements LineSource {
  private final OptionSyntax syntax;
  private final EndedText text;
  private final Cells cells;
  private final Iterator<Line> records;

  /**
   * Starts at a line of this number.
   *
   * @param strays judges the records that span lines, if they are to be judged
   */
  Lines(
      Reader text,
      char separator,
      ReadOptions options,
      long firstLine,
      @Nullable StrayQuotes strays) {
    Quoting quoting = options.quoting();
    this.syntax = options.syntax();
    this.text =
        new EndedText(quoting.hasEscapes() ? new EscapedText(text, separator, quoting) : text);
    this.cells = new Cells(options.trim(), firstLine, strays);
    this.records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .quoteCharacter(quoting.hasEscapes() ? Quoting.NONE : quoting.quote())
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
      if (e.getCause() instanceof UnreadableFileException broken) {
        throw broken;
      } else if (e.getCause() instanceof CsvParseException cause) {
        boolean full = String.valueOf(cause.getMessage()).contains("buffer size");
        throw full
            ? new UnreadableFileException(cells.line(), Limits.TOO_LONG)
            : misquoted(
                "has a quoted cell with more text after its closing quote, or a quote that is not closed",
                "put quotes around the whole cell, and write each quote within it twice");
      }
      throw e;
    }
    if (text.exhausted) {
      throw misquoted(
          "opens a quote that is never closed",
          "close the quote, or copy the file again if it is cut short");
    }
    return records.next();
  }

  private UnreadableFileException misquoted(String fact, String next) {
    return new UnreadableFileException(
        cells.line(),
        Fault.beyondRow(
            fact,
            "%s; or give %s if quotes within cells have a backslash, or %s if all its quotes are plain characters"
                .formatted(
                    next, syntax.quoted(Option.ESCAPE, "\\"), syntax.of(Option.QUOTE, "none"))));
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
    private final @Nullable StrayQuotes strays;
    private final Map<Integer, String> spanning = new HashMap<>();
    private @Nullable String[] cells = new String[16];
    private int size;
    private int characters;

    Cells(boolean trim, long firstLine, @Nullable StrayQuotes strays) {
      this.strays = strays;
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
      spanning.clear();
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (index == Limits.COLUMNS || characters > Limits.ROW_CHARACTERS) {
        throw new UnreadableFileException(
            line(), index == Limits.COLUMNS ? Limits.TOO_WIDE : Limits.TOO_LONG);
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
      if (quoted && strays != null && (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)) {
        spanning.put(size, cell);
      }
      cells[size++] = tidy ? cell : Line.cellOf(cell, trim);
    }

    @Override
    protected Line buildRecord() {
      Line line = new Line(line(), Arrays.copyOf(cells, size));
      return strays == null || spanning.isEmpty() ? line : strays.judge(line, spanning);
    }
  }
}
