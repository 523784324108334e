package io.varve.cli;

import io.varve.Column;
import io.varve.Result;
import io.varve.Row;
import io.varve.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;

/** Prints results in the chosen format. */
record Output(Console console, Format format) {
  void rows(Rows rows) throws IOException {
    try (rows) {
      rows(rows.columns(), rows);
    }
  }

  void rows(List<Column> columns, Iterable<Row> rows) throws IOException {
    Writer out = console.out();
    switch (format) {
      case TABLE -> TextTable.write(columns, rows, out);
      case CSV -> Csv.write(columns, rows, out);
      case JSON -> Json.write(rows, out);
    }
  }

  /**
   * A statement's rows; or, for people, its tag. It is flushed, since more statements may follow.
   */
  void result(Result result) {
    try {
      if (result instanceof Result.Query query) {
        rows(query.rows().columns(), query.rows());
      } else if (isForPeople()) {
        line(((Result.Done) result).tag());
      }
      console.out().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a person reads this, rather than a program. */
  boolean isForPeople() {
    return format == Format.TABLE;
  }

  void line(String text) throws IOException {
    console.out().write(text + "\n");
  }
}
