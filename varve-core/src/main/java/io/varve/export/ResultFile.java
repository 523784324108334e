package io.varve.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Location;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.text.Words;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** A file that a result is to become. It replaces any file of its name only once it is whole. */
public final class ResultFile {
  private enum Format {
    CSV,
    PARQUET,
    XLSX
  }

  private final Location file;
  private final String name;
  private final Format format;

  private ResultFile(Location file, String name, Format format) {
    this.file = file;
    this.name = name;
    this.format = format;
  }

  /** Takes the file, and what messages are to call it. */
  public static ResultFile at(Location file, String name) {
    if (Storage.isFolder(file)) {
      throw VarveException.usage(name + " is a folder", "give the name of a file");
    } else if (!Storage.of(file).isObjectStore() && !Storage.isFolder(file.parent())) {
      throw VarveException.usage(
          "there is no folder " + file.parent(), "make it, or check the path");
    }
    for (Format format : Format.values()) {
      if (file.name().toUpperCase(Locale.ROOT).endsWith("." + format)) {
        return new ResultFile(file, name, format);
      }
    }
    throw VarveException.usage(
        name + " is of no format that Varve writes", "end its name in .csv, .parquet or .xlsx");
  }

  public void write(List<Column> columns, Iterable<Row> rows, Listener listener) {
    Storage.Content content =
        switch (format) {
          case CSV -> out -> writeCsv(columns, rows, out, listener);
          case PARQUET -> out -> ParquetResult.write(name, columns, rows, out);
          case XLSX -> out -> WorkbookResult.write(name, columns, rows, out);
        };
    try {
      Storage.of(file).put(file, content, Storage.Guard.NONE);
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot write " + name + ": " + e, e);
    }
  }

  private void writeCsv(
      List<Column> columns, Iterable<Row> rows, OutputStream out, Listener listener)
      throws IOException {
    try (Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8.newEncoder()))) {
      long marked = CsvText.writeForSpreadsheets(columns, rows, text);
      if (marked > 0) {
        listener.note(
            "%s of %s got a leading ', so that no spreadsheet runs a formula; .xlsx, .parquet and --format csv are exact"
                .formatted(Words.count(marked, "cell"), name));
      }
    }
  }
}
