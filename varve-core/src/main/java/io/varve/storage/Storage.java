package io.varve.storage;

import io.varve.Location;
import io.varve.VarveException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Every read and write of a lake, a linked table, a source file or a saved result, other than an
 * engine's own reading and writing of Parquet.
 *
 * <p>It has the operations of an object store, so no commit depends on a rename, and a put makes
 * the folders that it needs. The methods with a default are those that only a file system has to
 * change.
 */
public interface Storage {
  /**
   * The storage that reaches a location.
   *
   * @throws VarveException if nothing on the classpath does
   */
  static Storage of(Location location) {
    return Providers.ALL.stream()
        .flatMap(provider -> provider.storage(location).stream())
        .findFirst()
        .orElseGet(() -> LocalDisk.reaching(location));
  }

  /** What a folder holds directly, in any order. It is empty if there is no such folder. */
  List<FileInfo> list(Location folder) throws IOException;

  /** One file or folder, if it exists. Use it only where no listing or log has the answer. */
  Optional<FileInfo> find(Location location) throws IOException;

  /**
   * Reads a range of a file, which ends early if the file does.
   *
   * @throws NoSuchFileException if there is no such file
   */
  InputStream read(Location file, long offset, long length) throws IOException;

  /** Makes a whole file appear, durably, in place of any that has its name. */
  void put(Location file, Content content, Guard guard) throws IOException;

  /**
   * Makes a whole file appear, durably, unless its name is taken.
   *
   * @throws FileAlreadyExistsException if the name is taken
   * @throws UnansweredException if the file may yet appear
   */
  void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException;

  /** Deletes a file, a link or an empty folder, and returns whether it did. */
  boolean delete(Location location) throws IOException;

  /**
   * Deletes a listed file, unless another has taken its name since. This default looks and then
   * deletes, which is safe only under a lock. A store that has a conditional delete must use that.
   */
  default void deleteIfUnchanged(FileInfo listed) throws IOException {
    if (find(listed.location())
        .filter(now -> now.bytes() == listed.bytes() && now.modified().equals(listed.modified()))
        .isPresent()) {
      delete(listed.location());
    }
  }

  /**
   * Gives a folder another name, at once and durably. The new name must be free, or an empty
   * folder's.
   */
  void moveFolder(Location folder, Location to) throws IOException;

  /**
   * Whether each call is a request to a distant server, which cannot {@linkplain #moveFolder move a
   * folder}, and whose put has no draft to be {@linkplain Guard guarded} by.
   */
  default boolean isObjectStore() {
    return false;
  }

  /** Copies a listed file within this storage, in place of any that has the new name. */
  default void copy(FileInfo file, Location to) throws IOException {
    try (InputStream in = read(file.location())) {
      put(to, in::transferTo, Guard.NONE);
    }
  }

  /** Deletes listed files in any order, and returns how many those were. */
  default long deleteAll(List<FileInfo> files) throws IOException {
    long deleted = 0;
    for (FileInfo file : files) {
      deleted += delete(file.location()) ? 1 : 0;
    }
    return deleted;
  }

  /** Makes a folder that exists even while it is empty, as a new schema does. */
  void createFolder(Location folder) throws IOException;

  /** Refuses to hold a lake if two writers could both succeed in {@link #putIfAbsent}. */
  void requireAtomicPut(Location lake);

  /**
   * Takes a lock that dies with its process. It is empty if someone else holds the lock, as far as
   * this storage can tell.
   *
   * @throws AccessDeniedException if the caller may not write
   */
  Optional<Lock> tryLock(Location file) throws IOException;

  /**
   * Makes a local folder in which an engine can write files before it {@linkplain #upload uploads}
   * them.
   *
   * @param nearby an unused location to take for it, if this storage is itself local
   */
  default Scratch scratch(Location nearby) throws IOException {
    return new LocalDisk().temporaryScratch();
  }

  /** Puts a finished file from a {@link Scratch} under a new name. {@link #sync} must follow. */
  default void upload(Location file, Path finished) throws IOException {
    put(
        file,
        out -> {
          try (InputStream in = new LocalDisk().read(Location.of(finished))) {
            in.transferTo(out);
          }
        },
        Guard.NONE);
  }

  /** Makes durable the files that an engine wrote or uploaded, or the deletions in a folder. */
  default void sync(Collection<Location> files) throws IOException {}

  /** The same place with every link resolved, so that two names of one file are equal. */
  default Location canonical(Location location) throws IOException {
    return location;
  }

  default InputStream read(Location file) throws IOException {
    return read(file, 0, Long.MAX_VALUE);
  }

  default byte[] readAll(Location file) throws IOException {
    try (InputStream in = read(file)) {
      return in.readAllBytes();
    }
  }

  /** Whether there is a file or folder at a location that the caller may see. */
  static boolean exists(Location location) {
    return of(location).lookUp(location).isPresent();
  }

  static boolean isFile(Location location) {
    return of(location).lookUp(location).filter(FileInfo::isFile).isPresent();
  }

  static boolean isFolder(Location location) {
    return of(location).lookUp(location).filter(FileInfo::isFolder).isPresent();
  }

  /** As {@link #find}, for a caller to whom what it may not see is absent. */
  default Optional<FileInfo> lookUp(Location location) {
    try {
      return find(location);
    } catch (AccessDeniedException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw VarveException.retry("cannot look at " + location + ": " + e, e);
    }
  }

  /** Deletes all that a folder holds, following no link, and returns how many files that was. */
  default long deleteTree(Location folder) throws IOException {
    long files = 0;
    if (find(folder).filter(found -> !found.isLink()).isPresent()) {
      for (FileInfo inner : list(folder)) {
        if (inner.isFolder() && !inner.isLink()) {
          files += deleteTree(inner.location());
        } else if (delete(inner.location())) {
          files++;
        }
      }
    }
    delete(folder);
    return files;
  }

  /** Writes a file's bytes. It may close the stream. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * A last check, which stops a put by throwing. It runs when a draft of the file already lies in
   * its folder. So if the folder is emptied afterwards, as by DROP, the put fails and cannot land
   * in a new table of the same name.
   */
  interface Guard {
    Guard NONE = () -> {};

    void check();
  }

  /** A lock that is held. */
  interface Lock {
    void release();
  }

  /** A local folder that is deleted, with all that it holds, when it is closed. */
  record Scratch(Path folder, LocalDisk disk) implements Closeable {
    @Override
    public void close() throws IOException {
      disk.deleteTree(Location.of(folder));
    }
  }
}
