package io.varve.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.varve.Column;
import io.varve.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Exact values as CSV: NULL is an empty field, and empty text is {@code ""}. */
public final class CsvText {
  /** What a spreadsheet would take for a formula. A signed number is none. */
  private static final Pattern FORMULA =
      Pattern.compile("[=@\\t\\r]|[-+](?![.,]?\\d[\\d.,]*(?:[eE][-+]?\\d+)?\\z)");

  private CsvText() {}

  public static void write(List<Column> columns, Iterable<Row> rows, Writer out)
      throws IOException {
    write(columns, rows, out, UnaryOperator.identity());
  }

  /** Puts a ' before each text that a spreadsheet would run, and returns how many there were. */
  static long writeForSpreadsheets(List<Column> columns, Iterable<Row> rows, Writer out)
      throws IOException {
    AtomicLong marked = new AtomicLong();
    write(
        columns,
        rows,
        out,
        text -> {
          if (!FORMULA.matcher(text).lookingAt()) {
            return text;
          }
          marked.incrementAndGet();
          return "'" + text;
        });
    return marked.get();
  }

  @SuppressWarnings("NullAway") // FastCSV takes null fields.
  private static void write(
      List<Column> columns, Iterable<Row> rows, Writer out, UnaryOperator<String> texts)
      throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.EMPTY)
            .lineDelimiter(LineDelimiter.LF)
            .build(out);
    try {
      csv.writeRecord(columns.stream().map(Column::name).map(texts).toList());
      for (Row row : rows) {
        csv.writeRecord(
            IntStream.range(0, columns.size())
                .mapToObj(i -> row.get(i) instanceof String text ? texts.apply(text) : row.text(i))
                .toList());
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    csv.flush();
  }
}
