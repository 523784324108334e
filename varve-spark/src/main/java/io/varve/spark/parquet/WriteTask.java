package io.varve.spark.parquet;

import io.varve.spark.job.JavaSerialization;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Writes one partition's rows as Parquet files, and returns a serialized record for each.
 *
 * @param grouped whether the number of each row's group follows the schema's fields
 */
record WriteTask(
    Destination destination, OutputWriterFactory writers, StructType schema, boolean grouped)
    implements FlatMapFunction<Iterator<InternalRow>, byte[]> {
  /** The rows of so many groups may come in turns. */
  static final int MOST_OPEN_FILES = 2;

  /** Of rows in memory, which are several times their size in a file. */
  private static final long BYTES_PER_FILE = 512L << 20;

  record Made(long group, String name) implements Serializable {}

  @Override
  public Iterator<byte[]> call(Iterator<InternalRow> rows) throws IOException {
    // Spark's writer takes no row with more columns than its schema.
    Function<InternalRow, InternalRow> stored =
        grouped ? UnsafeProjection.create(schema)::apply : Function.identity();
    try (Files files = new Files()) {
      while (rows.hasNext()) {
        InternalRow row = rows.next();
        files.of(grouped ? row.getLong(schema.length()) : 0).write(stored.apply(row));
      }
      return files.made.iterator();
    }
  }

  private static final class Open {
    private final long group;
    private final OutputWriter writer;
    private long bytes;

    Open(long group, OutputWriter writer) {
      this.group = group;
      this.writer = writer;
    }

    void write(InternalRow row) {
      writer.write(row);
      bytes += row instanceof UnsafeRow packed ? packed.getSizeInBytes() : 0;
    }
  }

  private final class Files implements Closeable {
    private final Deque<Open> open = new ArrayDeque<>();
    private final List<byte[]> made = new ArrayList<>();

    Open of(long group) {
      for (Open file : open) {
        if (file.group == group) {
          if (file.bytes < BYTES_PER_FILE) {
            return file;
          }
          open.remove(file);
          file.writer.close();
          break;
        }
      }
      if (open.size() == MOST_OPEN_FILES) {
        open.removeFirst().writer.close();
      }
      Path file = destination.newFile(group);
      open.add(
          new Open(
              group,
              writers.newInstance(
                  file.toString(),
                  schema,
                  new TaskAttemptContextImpl(destination.hadoop(), new TaskAttemptID()))));
      made.add(JavaSerialization.of(new Made(group, file.getName())));
      return open.getLast();
    }

    @Override
    public void close() {
      if (!open.isEmpty()) {
        try {
          open.removeFirst().writer.close();
        } finally {
          close();
        }
      }
    }
  }
}
