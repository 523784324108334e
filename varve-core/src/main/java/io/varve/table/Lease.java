package io.varve.table;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.varve.VarveException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The right to publish to a table: a file lock, which dies with its process. It only saves rivals
 * from wasted work. What keeps a table right is that a log entry is put if absent.
 */
public final class Lease implements AutoCloseable {
  private static final long POLL_MILLIS = 20;

  // A file lock belongs to the process, and closing any channel on its file drops it. So threads
  // settle who may open the file before one does.
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private @Nullable FileChannel channel;

  private Lease(Path file) {
    this.file = file;
  }

  /** The lock lies beside the table, so that a first run that fails leaves no table folder. */
  static Lease take(DeltaTable table, Duration patience) {
    long start = System.nanoTime();
    try {
      Path locks = table.folder().resolveSibling(DeltaTable.OWN_FOLDER).resolve("locks");
      table.storage().createFolder(locks);
      Lease lease = new Lease(locks.toRealPath().resolve(table.name()));
      while (!lease.tryLock()) {
        if (System.nanoTime() - start >= patience.toNanos()) {
          throw VarveException.retry("another writer is working on " + table.name(), null);
        }
        Thread.sleep(POLL_MILLIS);
      }
      return lease;
    } catch (IOException e) {
      throw VarveException.retry("cannot lock " + table.name() + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw VarveException.retry("interrupted while waiting for " + table.name(), e);
    }
  }

  private boolean tryLock() throws IOException {
    if (!OPEN.add(file)) {
      return false;
    }
    boolean locked = false;
    try {
      channel = FileChannel.open(file, CREATE, WRITE);
      locked = channel.tryLock() != null;
      return locked;
    } finally {
      if (!locked) {
        release();
      }
    }
  }

  @Override
  public synchronized void close() {
    if (channel != null) {
      release();
    }
  }

  private void release() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // The descriptor, and with it the lock, is gone even when closing reports an error.
    } finally {
      channel = null;
      OPEN.remove(file);
    }
  }
}
