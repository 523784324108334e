package io.varve.cli;

import io.varve.Column;
import io.varve.Export;
import io.varve.Result;
import io.varve.Row;
import io.varve.Rows;
import io.varve.VarveException;
import io.varve.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;

/** Prints results in the chosen format, or saves them in the file of {@code --output}. */
class Output {
  private final Console console;
  private final Format format;
  private final Optional<Export> file;
  private boolean saved;

  Output(Console console, Format format) {
    this(console, format, Optional.empty());
  }

  Output(Console console, Format format, Optional<Export> file) {
    this.console = console;
    this.format = format;
    this.file = file;
  }

  Console console() {
    return console;
  }

  void rows(Rows rows) throws IOException {
    try (rows) {
      rows(rows.columns(), rows);
    }
  }

  void rows(List<Column> columns, Iterable<Row> rows) throws IOException {
    if (file.isPresent()) {
      save(file.get(), columns, rows);
      return;
    }
    Writer out = console.out();
    switch (format) {
      case TABLE -> TextTable.write(columns, rows, out);
      case CSV -> Export.csv(columns, rows, out);
      case JSON -> Json.write(rows, out);
    }
  }

  private void save(Export export, List<Column> columns, Iterable<Row> rows) {
    if (saved) {
      throw VarveException.usage(
          "--output holds the rows of the first query, and there is a second",
          "run each query in a command of its own");
    }
    export.write(columns, rows);
    saved = true;
  }

  /** One look of a watch. */
  void passed(Watch.Pass pass) throws IOException {
    console.report(pass.problems());
    if (!pass.refreshed().isEmpty()) {
      RefreshReport.print(pass.refreshed(), false, this);
    }
  }

  /** Called once the verb has run. */
  void finish() {
    if (file.isPresent() && !saved) {
      console.warning("--output was not written, as nothing gave rows");
    }
  }

  /**
   * A statement's rows; or, for people, its tag. It is flushed, since more statements may follow.
   */
  void result(Result result) {
    try {
      if (result instanceof Result.Query query) {
        rows(query.rows().columns(), query.rows());
      } else if (format == Format.TABLE) {
        line(((Result.Done) result).tag());
      }
      console.out().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a person reads the rows as they are printed, rather than a program or a file. */
  boolean isForPeople() {
    return format == Format.TABLE && file.isEmpty();
  }

  boolean isSaved() {
    return file.isPresent();
  }

  void line(String text) throws IOException {
    console.out().write(text + "\n");
  }
}
