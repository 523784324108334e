package io.varve;

import io.varve.catalog.SmallFile;
import io.varve.engine.run.LazyRows;
import io.varve.export.CsvText;
import io.varve.export.ResultFile;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Saves rows as a {@code .csv}, {@code .parquet} or {@code .xlsx} file, with their order and their
 * exact values. A file that exists is replaced once the new one is whole. In a {@code .csv} file,
 * text that a spreadsheet would run as a formula gets a leading {@code '}.
 *
 * <pre>{@code
 * Export.to(Path.of("loans.xlsx")).write(lake.history("loans").versions());
 * }</pre>
 */
public final class Export {
  private final ResultFile file;

  private final Listener listener;

  private Export(ResultFile file, Listener listener) {
    this.file = file;
    this.listener = listener;
  }

  /**
   * Writes nothing yet.
   *
   * @throws VarveException if the file has another extension, or its folder does not exist
   */
  public static Export to(Path file) {
    return new Export(ResultFile.at(Location.of(file), file.toString()), new Listener() {});
  }

  /** As {@link #to(Path)}, for a file that need not be on a local disk. */
  public static Export to(Location file) {
    return new Export(ResultFile.at(file, file.toString()), new Listener() {});
  }

  /** The same, telling a listener how many cells of a {@code .csv} file got a leading {@code '}. */
  public Export withListener(Listener other) {
    return new Export(file, other);
  }

  /** Writes the rows and closes them. */
  public void write(Rows rows) {
    try (rows) {
      write(rows.columns(), rows);
    }
  }

  /**
   * Writes rows that have these columns.
   *
   * @throws VarveException if the format cannot hold them
   */
  public void write(List<Column> columns, Iterable<Row> rows) {
    file.write(columns, rows, listener);
  }

  /** Prints rows as CSV with their exact values, and leaves the writer open. */
  public static void csv(List<Column> columns, Iterable<Row> rows, Writer out) throws IOException {
    CsvText.write(columns, rows, out);
  }

  /** Saves text as UTF-8, in place of any file of that name. */
  public static void text(String text, Location file) {
    new SmallFile(Storage.of(file), file).write(text);
  }

  /**
   * Hands rows to another program as a local Parquet file, in order, with the columns named {@code
   * c0}, {@code c1} and so on. The embedded engine writes {@linkplain Settings#withLazyRows lazy
   * rows} itself, and an interval among those as its months or microseconds.
   */
  public static void inBulk(List<Column> columns, Iterable<Row> rows, Path file) {
    if (!(rows instanceof LazyRows lazy && lazy.save(Location.of(file)))) {
      to(file)
          .write(
              IntStream.range(0, columns.size())
                  .mapToObj(i -> new Column("c" + i, columns.get(i).type()))
                  .toList(),
              rows);
    }
  }
}
