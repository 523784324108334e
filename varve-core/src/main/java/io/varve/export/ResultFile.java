package io.varve.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.varve.Column;
import io.varve.Row;
import io.varve.VarveException;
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

  public void write(List<Column> columns, Iterable<Row> rows) {
    try {
      boolean exists = Files.exists(path);
      Path target = exists ? path.toRealPath() : path;
      Path draft = Files.createFile(target.resolveSibling(".varve-" + UUID.randomUUID() + ".tmp"));
      try {
        // Whoever could not read the old file must not get to read the new one.
        if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        fill(draft, columns, rows);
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

  private void fill(Path draft, List<Column> columns, Iterable<Row> rows) throws IOException {
    switch (format) {
      case CSV -> {
        try (Writer out = Files.newBufferedWriter(draft, UTF_8)) {
          CsvText.write(columns, rows, out);
        }
      }
      case PARQUET -> ParquetResult.write(path, columns, rows, draft);
      case XLSX -> WorkbookResult.write(path, columns, rows, draft);
    }
  }
}
