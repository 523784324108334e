package io.varve.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** A file that a result is to become. It is written under another name, and then renamed. */
public final class ResultFile {
  private enum Format {
    CSV,
    PARQUET,
    XLSX
  }

  private final Path path;
  private final Format format;

  private ResultFile(Path path, Format format) {
    this.path = path;
    this.format = format;
  }

  public static ResultFile at(Path path) {
    Path folder = path.toAbsolutePath().getParent();
    if (Files.isDirectory(path)) {
      throw VarveException.usage(path + " is a folder", "give the name of a file");
    } else if (folder == null || !Files.isDirectory(folder)) {
      throw VarveException.usage("there is no folder " + folder, "make it, or check the path");
    }
    for (Format format : Format.values()) {
      if (path.toString().toUpperCase(Locale.ROOT).endsWith("." + format)) {
        return new ResultFile(path, format);
      }
    }
    throw VarveException.usage(
        path + " is of no format that Varve writes", "end its name in .csv, .parquet or .xlsx");
  }

  public void write(List<Column> columns, Iterable<Row> rows, Listener listener) {
    try {
      boolean exists = Files.exists(path);
      Path target = exists ? path.toRealPath() : path;
      Path draft = Files.createFile(target.resolveSibling(".varve-" + UUID.randomUUID() + ".tmp"));
      try {
        // Whoever could not read the old file must not get to read the new one.
        if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        fill(draft, columns, rows, listener);
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          written.force(true);
        }
        Files.move(draft, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot write " + path + ": " + e, e);
    }
  }

  private void fill(Path draft, List<Column> columns, Iterable<Row> rows, Listener listener)
      throws IOException {
    switch (format) {
      case CSV -> {
        try (Writer out = Files.newBufferedWriter(draft, UTF_8)) {
          long marked = CsvText.writeForSpreadsheets(columns, rows, out);
          if (marked > 0) {
            listener.note(
                "%s of %s got a leading ', so that no spreadsheet runs a formula; .xlsx, .parquet and --format csv are exact"
                    .formatted(Words.count(marked, "cell"), path));
          }
        }
      }
      case PARQUET -> ParquetResult.write(path, columns, rows, draft);
      case XLSX -> WorkbookResult.write(path, columns, rows, draft);
    }
  }
}
