package io.varve.duckdb;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.LocalDisk;
import io.varve.storage.LockFile;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * A private folder for what DuckDB spills, which can be users' rows. It is removed on closing, or
 * when the JVM ends. Its process holds a lock in it, so a folder whose lock is free was left by a
 * killed process, and the next start removes it.
 */
final class SpillFolder implements AutoCloseable {
  private static final String PREFIX = "varve-spill-";
  private static final String LOCK = "lock";
  private static final int ATTEMPTS = 5;

  /**
   * Starts the names of this process's folders. It must not try their locks: another class loader
   * may hold them, and closing a file drops the process's lock on it. Containers reuse their pids.
   */
  private static final String OWN =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().map(Instant::toEpochMilli).orElse(0L)
          + "-";

  private final Path folder;
  private final Storage.Lock lock;
  private final Thread atExit = new Thread(this::removeAtExit, "varve-spill");

  private SpillFolder(Path folder, Storage.Lock lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Makes one, and removes those that dead processes left in the same place. */
  static SpillFolder in(Path temporary) {
    SpillFolder made;
    try {
      made = claim(temporary);
    } catch (IOException e) {
      throw VarveException.retry("cannot make a folder to spill to: " + e, e);
    }
    try {
      Runtime.getRuntime().addShutdownHook(made.atExit);
    } catch (IllegalStateException exiting) {
      // A program may use a lake in a hook of its own, and then closes it there.
    }
    made.sweep(temporary);
    return made;
  }

  /** Another process can sweep a new folder in the moment before it is locked. */
  private static SpillFolder claim(Path temporary) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Path folder = Files.createTempDirectory(temporary, OWN);
      Optional<Storage.Lock> lock;
      try {
        lock = tryLock(folder);
      } catch (IOException e) {
        new LocalDisk().deleteTree(Location.of(folder));
        throw e;
      }
      if (lock.isPresent() && Files.exists(folder.resolve(LOCK))) {
        return new SpillFolder(folder, lock.get());
      }
      lock.ifPresent(Storage.Lock::release);
    }
    throw new IOException("each new folder in " + temporary + " was removed by another process");
  }

  /** Empty if another process has the lock, or the folder is gone. */
  private static Optional<Storage.Lock> tryLock(Path folder) throws IOException {
    try {
      return LockFile.tryLock(folder.toRealPath().resolve(LOCK));
    } catch (NoSuchFileException gone) {
      return Optional.empty();
    }
  }

  /** Where DuckDB may make its folder. */
  Path path() {
    return folder.resolve("spill");
  }

  private void sweep(Path temporary) {
    try (DirectoryStream<Path> found = Files.newDirectoryStream(temporary, PREFIX + "*")) {
      found.forEach(this::removeIfAbandoned);
    } catch (IOException | DirectoryIteratorException unlisted) {
      // A temporary folder may be writable and not readable.
    }
  }

  private void removeIfAbandoned(Path other) {
    try {
      if (!String.valueOf(other.getFileName()).startsWith(OWN)
          && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
        Optional<Storage.Lock> free = tryLock(other);
        if (free.isPresent()) {
          new SpillFolder(other, free.get()).remove();
        }
      }
    } catch (IOException stillThere) {
      // The next start tries again, and this one has no need of the folder.
    }
  }

  /** DuckDB may still be spilling. Once the folder has another name, it can add no file to it. */
  private void removeAtExit() {
    try {
      Path moved = Files.move(folder, folder.resolveSibling(folder.getFileName() + "-ended"));
      new LocalDisk().deleteTree(Location.of(moved));
    } catch (IOException stillThere) {
      // The lock ends with the process, so the next start removes what is left.
    }
  }

  private void remove() throws IOException {
    try {
      new LocalDisk().deleteTree(Location.of(folder));
    } finally {
      lock.release();
    }
  }

  @Override
  public void close() {
    try {
      remove();
    } catch (IOException e) {
      throw VarveException.retry("cannot remove " + folder + ": " + e, e);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left to remove.
    }
  }
}
