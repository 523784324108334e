package io.varve.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.VarveException;
import io.varve.engine.FileField;
import io.varve.engine.SparkNotes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.format.converter.ParquetMetadataConverter.MetadataFilter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** What DuckDB passes over in a Parquet file's footer. */
record FileFacts(FileField columns, Optional<SparkNotes> spark) {
  private static final String MAGIC = "PAR1";
  private static final int TAIL_BYTES = 8;

  /**
   * Empty for a file that is missing or is no Parquet, which DuckDB then reports.
   *
   * @param ofAnyWriter false to decode the footer only if Spark wrote it
   */
  static Optional<FileFacts> read(Path file, boolean ofAnyWriter) {
    byte[] footer = footer(file);
    if (footer.length == 0
        || !(ofAnyWriter || new String(footer, ISO_8859_1).contains(SparkNotes.VERSION))) {
      return Optional.empty();
    }
    FileMetaData facts =
        decode(file, footer, ParquetMetadataConverter.SKIP_ROW_GROUPS).getFileMetaData();
    return Optional.of(
        new FileFacts(
            FileField.ofFile(facts.getSchema()),
            SparkNotes.of(
                facts,
                () -> decode(file, footer, ParquetMetadataConverter.NO_FILTER).getBlocks())));
  }

  private static byte[] footer(Path file) {
    if (!Files.isRegularFile(file)) {
      return new byte[0];
    }
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long end = in.length() - TAIL_BYTES;
      if (end < 0) {
        return new byte[0];
      }
      in.seek(end);
      int length = Integer.reverseBytes(in.readInt());
      byte[] magic = new byte[MAGIC.length()];
      in.readFully(magic);
      if (!new String(magic, ISO_8859_1).equals(MAGIC) || length < 0 || length > end) {
        return new byte[0];
      }
      byte[] footer = new byte[length];
      in.seek(end - length);
      in.readFully(footer);
      return footer;
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    }
  }

  private static ParquetMetadata decode(Path file, byte[] footer, MetadataFilter filter) {
    try {
      return new ParquetMetadataConverter()
          .readParquetMetadata(new ByteArrayInputStream(footer), filter);
    } catch (IOException | RuntimeException e) {
      throw VarveException.data(
          "cannot read the footer of " + file + ": " + e.getMessage(),
          "restore the file, or export it again");
    }
  }
}
