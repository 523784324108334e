package io.varve.table.log;

import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.varve.Location;
import io.varve.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** A file that Kernel reads. A seek ends one range, and the next read starts another. */
final class KernelStream extends SeekableInputStream {
  private final Location file;
  private final IOFunction<Long, InputStream> from;
  private @Nullable InputStream range;
  private long position;

  private KernelStream(Location file, IOFunction<Long, InputStream> from) {
    this.file = file;
    this.from = from;
  }

  static KernelStream of(Storage storage, Location file) {
    return new KernelStream(file, offset -> storage.read(file, offset, Long.MAX_VALUE));
  }

  static KernelStream of(Location file, byte[] content) {
    return new KernelStream(
        file,
        offset -> {
          int start = (int) Math.min(offset, content.length);
          return new ByteArrayInputStream(content, start, content.length - start);
        });
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void seek(long target) throws IOException {
    if (target != position) {
      close();
      position = target;
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (range == null) {
      range = from.apply(position);
    }
    int count = range.read(into, offset, length);
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public void readFully(byte[] into, int offset, int length) throws IOException {
    if (readNBytes(into, offset, length) < length) {
      throw new EOFException(file + " is cut short");
    }
  }

  @Override
  public void close() throws IOException {
    if (range != null) {
      range.close();
      range = null;
    }
  }
}
