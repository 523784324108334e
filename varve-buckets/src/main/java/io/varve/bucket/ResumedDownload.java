package io.varve.bucket;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/**
 * A range of an object. If its connection breaks, it goes on with the same version, and never ends
 * early.
 */
final class ResumedDownload extends InputStream {
  private final ObjectStore store;
  private final String key;
  private final long end;
  private ObjectStore.Download current;
  private long position;

  ResumedDownload(ObjectStore store, String key, long offset, long length) throws IOException {
    this.store = store;
    this.key = key;
    current = store.get(key, offset, length);
    position = offset;
    end = offset + current.bytes();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length == 0 || position == end) {
      return length == 0 ? 0 : -1;
    }
    for (int attempt = 1; ; attempt++) {
      try {
        int count = current.content().read(buffer, offset, length);
        if (count < 0) {
          throw new EOFException("the connection ended early");
        }
        position += count;
        return count;
      } catch (IOException | RuntimeException e) {
        if (attempt == ObjectStore.ATTEMPTS || Thread.currentThread().isInterrupted()) {
          throw Refusal.unanswered(e);
        }
        resume();
      }
    }
  }

  private void resume() throws IOException {
    close();
    String version = current.version();
    current = store.get(key, position, end - position);
    if (!current.version().equals(version)) {
      close();
      throw new IOException(key + " changed while it was being read");
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(current.content());
  }
}
