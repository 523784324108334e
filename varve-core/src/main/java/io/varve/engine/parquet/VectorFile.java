package io.varve.engine.parquet;

import io.varve.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Builds one file of Delta's deletion vectors, wherever an engine runs. Kernel writes none. */
public final class VectorFile {
  public static final int PORTABLE_MAGIC = 1681511377;
  private static final int FORMAT_VERSION = 1;

  /** Where a vector lies in the content. */
  public record Entry(int offset, int bytes, long rows) implements Serializable {
    public WrittenVector in(Location file) {
      return new WrittenVector(file, offset, bytes, rows, Optional.empty());
    }

    /** The same for a file that has not been put yet. */
    public WrittenVector pendingIn(Location file, VectorFile content) {
      return new WrittenVector(file, offset, bytes, rows, Optional.of(content));
    }
  }

  /** It can be read without a copy, since a file may hold thousands of vectors. */
  private static final class Buffer extends ByteArrayOutputStream {
    InputStream read(int offset, int length) {
      return new ByteArrayInputStream(buf, offset, length);
    }
  }

  private final Buffer content = new Buffer();

  public VectorFile() {
    content.write(FORMAT_VERSION);
  }

  public Entry add(RoaringBitmap masked) {
    byte[] data = serialized(masked);
    CRC32 checksum = new CRC32();
    checksum.update(data);
    int offset = content.size();
    content.writeBytes(
        ByteBuffer.allocate(data.length + 2 * Integer.BYTES)
            .putInt(data.length)
            .put(data)
            .putInt((int) checksum.getValue())
            .array());
    return new Entry(offset, data.length, masked.getLongCardinality());
  }

  /** A 64-bit bitmap with one bucket, that of the indexes whose upper half is 0. */
  private static byte[] serialized(RoaringBitmap masked) {
    RoaringBitmap compact = masked.clone();
    compact.runOptimize();
    ByteBuffer data =
        ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES + compact.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(PORTABLE_MAGIC)
            .putLong(1)
            .putInt(0);
    compact.serialize(data);
    return data.array();
  }

  public byte[] content() {
    return content.toByteArray();
  }

  public InputStream read(int offset, int length) {
    return content.read(offset, length);
  }
}
