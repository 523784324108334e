package io.varve.spark.diff;

import io.varve.spark.diff.RowCodec.Packed;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.TempLocalBlockId;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Splits a bucket that is too big for memory into smaller ones on the executor's disk. Rows can be
 * hundreds of times their size in a file, which is all that a {@link Pairing} knows beforehand.
 */
final class Spill {
  private static final int BITS = 6;

  /** Those that the bucket is split into. */
  static final Buckets BUCKETS = new Buckets(1, 1 << BITS);

  private final List<Part> parts = new ArrayList<>();

  Spill() {
    TaskCompletionListener discard = task -> parts.forEach(Part::discard);
    TaskContext.get().addTaskCompletionListener(discard);
    while (parts.size() < BUCKETS.perPartition()) {
      parts.add(new Part());
    }
  }

  /** The right side's rows must come first. */
  void add(Packed row, boolean isLeft) {
    int bucket = row.hash() >>> (Integer.SIZE - BITS);
    parts.get(bucket).write(BUCKETS.number(bucket, isLeft), row);
  }

  /** Each row as a block of its own, in the order of the blocks' numbers. */
  Iterator<Tuple2<Integer, byte[]>> blocks() {
    Iterator<Part> unread = parts.iterator();
    return new Iterator<>() {
      private Part part = unread.next();

      @Override
      public boolean hasNext() {
        while (part.rows == 0 && unread.hasNext()) {
          part.discard();
          part = unread.next();
        }
        return part.rows > 0;
      }

      @Override
      public Tuple2<Integer, byte[]> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return part.read();
      }
    };
  }

  /** A file that is written and then read, compressed and encrypted as Spark's own spills are. */
  private static final class Part {
    private final SerializerManager streams = SparkEnv.get().serializerManager();
    private final Tuple2<TempLocalBlockId, File> file =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    private @Nullable DataOutputStream out;
    private @Nullable DataInputStream in;
    private long rows;

    void write(int number, Packed row) {
      try {
        if (out == null) {
          out =
              new DataOutputStream(
                  streams.wrapStream(
                      file._1(), new BufferedOutputStream(new FileOutputStream(file._2()))));
        }
        out.writeInt(number);
        out.writeInt(row.end() - row.start());
        out.write(row.block(), row.start(), row.end() - row.start());
        rows++;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    Tuple2<Integer, byte[]> read() {
      try {
        if (in == null) {
          closeOutput();
          in =
              new DataInputStream(
                  streams.wrapStream(
                      file._1(), new BufferedInputStream(new FileInputStream(file._2()))));
        }
        int number = in.readInt();
        byte[] row = new byte[in.readInt()];
        in.readFully(row);
        rows--;
        return new Tuple2<>(number, row);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void closeOutput() throws IOException {
      try (Closeable unused = out) {
        out = null;
      }
    }

    void discard() {
      try (Closeable unused = in) {
        in = null;
        closeOutput();
        Files.deleteIfExists(file._2().toPath());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
