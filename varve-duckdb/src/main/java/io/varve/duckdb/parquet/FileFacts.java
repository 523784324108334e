package io.varve.duckdb.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.engine.parquet.FileField;
import io.varve.engine.parquet.SparkNotes;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.format.converter.ParquetMetadataConverter.MetadataFilter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** What DuckDB passes over in a Parquet file's footer. */
record FileFacts(FileField columns, Optional<SparkNotes> spark) {
  private static final String MAGIC = "PAR1";
  private static final int TAIL_BYTES = 8;

  /** Most footers fit into so many last bytes, and then take one request. */
  private static final int USUAL_BYTES = 16 << 10;

  /**
   * Empty for a file that is missing or is no Parquet, which DuckDB then reports.
   *
   * @param ofAnyWriter false to decode the footer only if Spark wrote it
   */
  static Optional<FileFacts> read(Location file, long bytes, boolean ofAnyWriter) {
    byte[] footer = footer(file, bytes);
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

  /** A file's whole footer, with its row groups. */
  static ParquetMetadata readWhole(Location file) {
    FileInfo found =
        Storage.of(file)
            .lookUp(file)
            .orElseThrow(
                () -> VarveException.retry("cannot read " + file + ": it is missing", null));
    byte[] footer = footer(file, found.bytes());
    if (footer.length == 0) {
      throw VarveException.data(
          file + " does not end with a Parquet footer", "restore the file, or export it again");
    }
    return decode(file, footer, ParquetMetadataConverter.NO_FILTER);
  }

  private static byte[] footer(Location file, long bytes) {
    Storage storage = Storage.of(file);
    try {
      long start = Math.max(0, bytes - USUAL_BYTES);
      byte[] last = range(storage, file, start, USUAL_BYTES + 1L);
      if (start + last.length != bytes) {
        // A log may state a wrong size, and DuckDB would read the file all the same.
        long real = storage.find(file).map(FileInfo::bytes).orElse(bytes);
        return real == bytes ? new byte[0] : footer(file, real);
      }
      int end = last.length - TAIL_BYTES;
      if (end < 0
          || !new String(last, end + Integer.BYTES, MAGIC.length(), ISO_8859_1).equals(MAGIC)) {
        return new byte[0];
      }
      int length = Integer.reverseBytes(ByteBuffer.wrap(last).getInt(end));
      if (length < 0 || length > start + end) {
        return new byte[0];
      }
      return length <= end
          ? Arrays.copyOfRange(last, end - length, end)
          : range(storage, file, start + end - length, length);
    } catch (NoSuchFileException e) {
      return new byte[0];
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    }
  }

  private static byte[] range(Storage storage, Location file, long offset, long length)
      throws IOException {
    try (InputStream in = storage.read(file, offset, length)) {
      return in.readAllBytes();
    }
  }

  private static ParquetMetadata decode(Location file, byte[] footer, MetadataFilter filter) {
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
