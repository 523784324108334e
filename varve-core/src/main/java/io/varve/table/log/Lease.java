package io.varve.table.log;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.Optional;

/**
 * The right to publish to a table: a lock that dies with its process. It only saves others from
 * wasted work. What keeps a table right is that a log entry is put if absent.
 */
public final class Lease implements AutoCloseable {
  private static final long POLL_MILLIS = 20;

  private final Storage.Lock lock;
  private boolean released;

  private Lease(Storage.Lock lock) {
    this.lock = lock;
  }

  /** The lock lies beside the table, so that a first run that fails leaves no table folder. */
  public static Lease take(TableFolder table, Duration patience) {
    long start = System.nanoTime();
    Location file =
        table
            .location()
            .parent()
            .resolve(TableFolder.OWN_FOLDER)
            .resolve("locks")
            .resolve(table.name());
    try {
      while (true) {
        Optional<Storage.Lock> lock = table.storage().tryLock(file);
        if (lock.isPresent()) {
          return new Lease(lock.get());
        } else if (System.nanoTime() - start >= patience.toNanos()) {
          throw LostRace.failure("another writer is working on " + table.name());
        }
        Thread.sleep(POLL_MILLIS);
      }
    } catch (AccessDeniedException e) {
      // Whoever may not write competes with nobody, and may still find that there is nothing to do.
      return new Lease(() -> {});
    } catch (IOException e) {
      throw VarveException.retry("cannot lock " + table.name() + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw VarveException.retry("interrupted while waiting for " + table.name(), e);
    }
  }

  @Override
  public synchronized void close() {
    if (!released) {
      released = true;
      lock.release();
    }
  }
}
