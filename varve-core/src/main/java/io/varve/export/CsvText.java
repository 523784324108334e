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
import java.util.stream.IntStream;

/** Exact values as CSV: NULL is an empty field, and empty text is {@code ""}. */
public final class CsvText {
  private CsvText() {}

  @SuppressWarnings("NullAway") // FastCSV takes null fields.
  public static void write(List<Column> columns, Iterable<Row> rows, Writer out)
      throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.EMPTY)
            .lineDelimiter(LineDelimiter.LF)
            .build(out);
    try {
      csv.writeRecord(columns.stream().map(Column::name).toList());
      for (Row row : rows) {
        csv.writeRecord(IntStream.range(0, columns.size()).mapToObj(row::text).toList());
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    csv.flush();
  }
}
