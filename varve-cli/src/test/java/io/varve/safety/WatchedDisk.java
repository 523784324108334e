package io.varve.safety;

import io.varve.Location;
import io.varve.storage.LocalDisk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A local disk that announces each write before making it. The watcher may fail it, or stall. */
final class WatchedDisk extends LocalDisk {
  enum Kind {
    FOLDER,
    /** The first half of a new file. */
    CREATE,
    /** Its second half. */
    APPEND,
    LINK,
    MOVE,
    FORCE,
    DELETE
  }

  record Write(Kind kind, Path path) {
    boolean isCommit() {
      return kind == Kind.LINK
          && path.getParent().endsWith("_delta_log")
          && path.toString().endsWith(".json");
    }
  }

  interface Watcher {
    void before(Write write) throws IOException;

    /** Passes on the writes from the given one on, counting from 0. */
    static Watcher from(int point, Watcher watcher) {
      AtomicInteger count = new AtomicInteger();
      return write -> {
        if (count.getAndIncrement() >= point) {
          watcher.before(write);
        }
      };
    }

    /** Passes on that write alone. */
    static Watcher only(int point, Watcher watcher) {
      AtomicInteger count = new AtomicInteger();
      return write -> {
        if (count.getAndIncrement() == point) {
          watcher.before(write);
        }
      };
    }
  }

  private enum Locks {
    REAL,
    OPEN,
    DENIED
  }

  private final Watcher watcher;
  private final Locks locks;

  private WatchedDisk(Watcher watcher, Locks locks) {
    this.watcher = watcher;
    this.locks = locks;
  }

  static WatchedDisk of(Watcher watcher) {
    return new WatchedDisk(watcher, Locks.REAL);
  }

  /** One whose locks keep nobody out. */
  static WatchedDisk leaseless(Watcher watcher) {
    return new WatchedDisk(watcher, Locks.OPEN);
  }

  /** One that refuses every write. */
  static WatchedDisk readOnly() {
    return new WatchedDisk(
        write -> {
          throw new AccessDeniedException(write.path().toString());
        },
        Locks.DENIED);
  }

  @Override
  protected void makeFolder(Path folder) throws IOException {
    watcher.before(new Write(Kind.FOLDER, folder));
    super.makeFolder(folder);
  }

  @Override
  protected void create(Path file, Content source) throws IOException {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    watcher.before(new Write(Kind.CREATE, file));
    super.create(
        file,
        out -> {
          source.writeTo(whole);
          out.write(whole.toByteArray(), 0, whole.size() / 2);
        });
    byte[] content = whole.toByteArray();
    int half = content.length / 2;
    try (var rest = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      watcher.before(new Write(Kind.APPEND, file));
      rest.write(content, half, content.length - half);
    }
  }

  @Override
  protected void link(Path draft, Path file) throws IOException {
    watcher.before(new Write(Kind.LINK, file));
    super.link(draft, file);
  }

  @Override
  protected void replace(Path from, Path to) throws IOException {
    watcher.before(new Write(Kind.MOVE, to));
    super.replace(from, to);
  }

  /** No test here cuts the power, so none waits for the device. */
  @Override
  protected void force(Path path) throws IOException {
    watcher.before(new Write(Kind.FORCE, path));
    Files.size(path);
  }

  @Override
  protected boolean remove(Path path) throws IOException {
    if (Files.exists(path)) {
      watcher.before(new Write(Kind.DELETE, path));
    }
    return super.remove(path);
  }

  @Override
  public Optional<Lock> tryLock(Location file) throws IOException {
    return switch (locks) {
      case REAL -> super.tryLock(file);
      case OPEN -> Optional.of(() -> {});
      case DENIED -> throw new AccessDeniedException(file.toString());
    };
  }
}
