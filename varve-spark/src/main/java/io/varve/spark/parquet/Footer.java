package io.varve.spark.parquet;

import io.varve.Column;
import io.varve.Location;
import io.varve.Problem;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.parquet.ColumnRange;
import io.varve.engine.parquet.FileField;
import io.varve.engine.parquet.ParquetTypes;
import io.varve.engine.parquet.SparkNotes;
import io.varve.engine.parquet.WrittenFile;
import io.varve.plan.ScanFile;
import io.varve.plan.Types;
import io.varve.spark.job.Failures;
import io.varve.spark.storage.Locations;
import io.varve.spark.syntax.JavaValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** What a Parquet file says of itself. */
record Footer(Location path, long bytes, ParquetMetadata metadata) {
  /** Spark reads nanoseconds only as a BIGINT, and only in a column of their own. */
  static final ParquetTypes TYPES =
      new ParquetTypes(field -> Optional.empty(), type -> "Parquet's " + type + " (on Spark)");

  /** Storage answers slowly, but to many at once. */
  private static final int READERS = 16;

  /** In the order of the files. */
  static List<Footer> read(List<ScanFile> files, Configuration hadoop) {
    if (files.size() < READERS) {
      return files.stream().map(file -> read(file, hadoop)).toList();
    }
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    try {
      List<CompletableFuture<Footer>> footers =
          files.stream()
              .map(file -> CompletableFuture.supplyAsync(() -> read(file, hadoop), readers))
              .toList();
      return Failures.translating(() -> footers.stream().map(CompletableFuture::join).toList());
    } finally {
      readers.shutdownNow();
    }
  }

  private static Footer read(ScanFile file, Configuration hadoop) {
    try {
      return read(file.path(), file.bytes(), hadoop);
    } catch (VarveException e) {
      if (file.bytes().isEmpty()) {
        throw e;
      }
      // A log may state a wrong size, and Spark would read the file all the same.
      return read(file.path(), OptionalLong.empty(), hadoop);
    }
  }

  private static Footer read(Location file, OptionalLong bytes, Configuration hadoop) {
    try {
      var path = Locations.hadoop(file);
      HadoopInputFile input =
          bytes.isPresent()
              ? HadoopInputFile.fromStatus(
                  new FileStatus(bytes.getAsLong(), false, 0, 0, 0, path), hadoop)
              : HadoopInputFile.fromPath(path, hadoop);
      try (ParquetFileReader reader =
          ParquetFileReader.open(input, HadoopReadOptions.builder(hadoop).build())) {
        return new Footer(file, input.getLength(), reader.getFooter());
      }
    } catch (IOException e) {
      // Parquet reports a footer that it cannot decode as a failure to read.
      if (String.valueOf(e.getMessage()).startsWith("can not read class")) {
        throw damaged(e);
      }
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  private static VarveException damaged(Exception cause) {
    return new VarveException(
        VarveException.Kind.DATA,
        List.of(new Problem(Failures.fact(cause), "restore the file, or export it again")),
        cause);
  }

  long rows() {
    return metadata.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  /** Whether it may hold old dates or INT64 times of the hybrid calendar. */
  boolean isHybrid() {
    return SparkNotes.of(metadata.getFileMetaData(), metadata::getBlocks)
        .flatMap(SparkNotes::hybrid)
        .isPresent();
  }

  FileField columns() {
    return FileField.ofFile(metadata.getFileMetaData().getSchema());
  }

  /** The descriptor of a file that was written with these columns. */
  WrittenFile written(List<Column> columns) {
    Map<String, List<ColumnChunkMetaData>> chunks =
        metadata.getBlocks().stream()
            .flatMap(group -> group.getColumns().stream())
            .collect(Collectors.groupingBy(chunk -> chunk.getPath().toArray()[0]));
    Map<String, ColumnRange> ranges = new LinkedHashMap<>();
    for (Column column : columns) {
      if (!Types.isNested(column.type())) {
        range(chunks.getOrDefault(column.name(), List.of()), column.type())
            .ifPresent(range -> ranges.put(column.name(), range));
      }
    }
    return new WrittenFile(path, bytes, rows(), ranges);
  }

  private static Optional<ColumnRange> range(List<ColumnChunkMetaData> chunks, Type type) {
    if (chunks.isEmpty() || !chunks.stream().allMatch(c -> c.getStatistics().isNumNullsSet())) {
      return Optional.empty();
    }
    Statistics<?> all = Statistics.createStats(chunks.get(0).getPrimitiveType());
    boolean bounded = true;
    for (ColumnChunkMetaData chunk : chunks) {
      Statistics<?> part = chunk.getStatistics();
      // Parquet drops the bounds of a row group that has a NaN or very long text.
      bounded &= part.hasNonNullValue() || part.getNumNulls() == chunk.getValueCount();
      all.mergeStatistics(part);
    }
    return Optional.of(
        bounded && all.hasNonNullValue()
            ? new ColumnRange(
                bound(all.genericGetMin(), type),
                bound(all.genericGetMax(), type),
                all.getNumNulls())
            : new ColumnRange(null, null, all.getNumNulls()));
  }

  private static @Nullable Object bound(Object stored, Type type) {
    if (type instanceof Type.Decimal decimal) {
      return stored instanceof Binary digits
          ? new BigDecimal(new BigInteger(digits.getBytes()), decimal.scale())
          : BigDecimal.valueOf(((Number) stored).longValue(), decimal.scale());
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE -> stored;
      case TINYINT -> ((Number) stored).byteValue();
      case SMALLINT -> ((Number) stored).shortValue();
      case STRING -> ((Binary) stored).toStringUsingUTF8();
      case BINARY, VOID -> null;
      case DATE -> LocalDate.ofEpochDay((Integer) stored);
      case TIMESTAMP, TIMESTAMP_NTZ -> JavaValues.time((Long) stored, type);
    };
  }
}
