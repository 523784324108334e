package io.varve.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.storage.Storage;
import io.varve.storage.UnansweredException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;

/** Writes through Hadoop's FileSystem, and log entries through Delta's LogStore. */
record HadoopStorage(HadoopFileSystem system) implements Storage {
  // Hadoop has no lock that dies with its process, so only this driver's threads are kept apart.
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  private static org.apache.hadoop.fs.Path hadoop(Path path) {
    return HadoopPath.cast(path).hadoop();
  }

  @Override
  public void requireAtomicPut(Path lake) {
    LogStores.of(HadoopPath.cast(lake));
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    if (!system.client().mkdirs(hadoop(folder))) {
      throw new IOException("cannot make " + folder);
    }
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    try (OutputStream out = system.client().create(hadoop(file), false)) {
      out.write(content);
    }
  }

  @Override
  public void putIfAbsent(Path file, byte[] content, Guard guard) throws IOException {
    if (file.toString().endsWith(".json")) {
      putLines(file, content, guard, false);
      return;
    }
    // A LogStore takes only text. This is a checkpoint, whose rivals would say the same.
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      create(draft, content);
      guard.check();
      if (Files.exists(file)) {
        throw new FileAlreadyExistsException(file.toString());
      }
      move(draft, file);
    } finally {
      delete(draft);
    }
  }

  @Override
  public void replace(Path file, byte[] content, Guard guard) throws IOException {
    putLines(file, content, guard, true);
  }

  private void putLines(Path file, byte[] content, Guard guard, boolean overwrite)
      throws IOException {
    GuardedLines lines = new GuardedLines(new String(content, UTF_8).lines().iterator(), guard);
    try {
      LogStores.of(HadoopPath.cast(file)).write(hadoop(file), lines, overwrite);
    } catch (FileAlreadyExistsException | FileNotFoundException verdict) {
      throw verdict;
    } catch (IOException e) {
      throw lines.passed ? new UnansweredException(e) : e;
    }
  }

  /** A LogStore asks for the first line once it has made its draft. */
  private static final class GuardedLines implements Iterator<String> {
    private final Iterator<String> lines;
    private final Guard guard;
    private volatile boolean passed;

    GuardedLines(Iterator<String> lines, Guard guard) {
      this.lines = lines;
      this.guard = guard;
    }

    @Override
    public boolean hasNext() {
      if (!passed) {
        guard.check();
        passed = true;
      }
      return lines.hasNext();
    }

    @Override
    public String next() {
      return lines.next();
    }
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    if (!system.client().rename(hadoop(from), hadoop(to))) {
      throw new IOException("cannot move " + from + " to " + to);
    }
  }

  /** Closing a file has handed it to the servers, and their settings say when it reaches a disk. */
  @Override
  public void force(Path path) {}

  @Override
  public boolean delete(Path path) throws IOException {
    try {
      // Not every connector says by the type of its exception that a folder holds something.
      return Storage.list(path).isEmpty() && system.client().delete(hadoop(path), false);
    } catch (PathIsNotEmptyDirectoryException filledMeanwhile) {
      return false;
    }
  }

  @Override
  public Optional<Lock> tryLock(Path file) {
    return LOCKED.add(file) ? Optional.of(() -> LOCKED.remove(file)) : Optional.empty();
  }
}
