package io.varve.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a local file. */
public final class LockFile implements Storage.Lock {
  // A file lock belongs to the process, and closing any channel on its file drops it. So threads
  // settle who may open the file before one does.
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private @Nullable FileChannel channel;

  private LockFile(Path file) {
    this.file = file;
  }

  /** Empty if another thread or process has it. The file is made, but not its folder. */
  public static Optional<Storage.Lock> tryLock(Path realPath) throws IOException {
    if (!OPEN.add(realPath)) {
      return Optional.empty();
    }
    LockFile lock = new LockFile(realPath);
    boolean locked = false;
    try {
      lock.channel = FileChannel.open(realPath, CREATE, WRITE);
      locked = lock.channel.tryLock() != null;
      return locked ? Optional.of(lock) : Optional.empty();
    } finally {
      if (!locked) {
        lock.release();
      }
    }
  }

  @Override
  public void release() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // The descriptor, and with it the lock, is gone even when closing reports an error.
    } finally {
      OPEN.remove(file);
    }
  }
}
