package io.varve.export;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.VarveException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Writes rows as one Parquet file. An engine would write several, in any order, or none. */
final class ParquetResult extends ParquetWriter.Builder<Row, ParquetResult> {
  /** A row group is held in memory until it is full. */
  private static final long GROUP_BYTES = 32L << 20;

  private final List<Column> columns;

  private ParquetResult(OutputStream file, List<Column> columns) {
    super(new StreamFile(file));
    this.columns = columns;
  }

  /** Writes to {@code file}, which errors call {@code name}. */
  static void write(String name, List<Column> columns, Iterable<Row> rows, OutputStream file)
      throws IOException {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw VarveException.usage(
            name + " was not written: Parquet cannot hold two columns named " + column.name(),
            "rename one with AS");
      }
    }
    try (ParquetWriter<Row> writer =
        new ParquetResult(file, columns)
            .withConf(new Configuration(false))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(GROUP_BYTES)
            .build()) {
      for (Row row : rows) {
        writer.write(row);
      }
    }
  }

  @Override
  protected ParquetResult self() {
    return this;
  }

  @Override
  @SuppressWarnings("deprecation") // Parquet deprecates the methods that it requires.
  protected WriteSupport<Row> getWriteSupport(Configuration unused) {
    return new WriteSupport<>() {
      private @Nullable ParquetRecords records;

      @Override
      public WriteContext init(Configuration unused) {
        return new WriteContext(ParquetSchema.of(columns), Map.of());
      }

      @Override
      public void prepareForWrite(RecordConsumer out) {
        records = new ParquetRecords(out);
      }

      @Override
      public void write(Row row) {
        requireNonNull(records).write(row, columns);
      }
    };
  }

  /** Parquet writes a file from its start to its end, and only asks how far it has come. */
  private record StreamFile(OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new PositionOutputStream() {
        private long position;

        @Override
        public long getPos() {
          return position;
        }

        @Override
        public void write(int value) throws IOException {
          out.write(value);
          position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          out.write(bytes, offset, length);
          position += length;
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
