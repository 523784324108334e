package io.varve.storage;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every write to a lake, other than an engine's. Reading needs only {@link Files}. */
public interface Storage {
  static Storage of(Path path) {
    return StorageProvider.all().stream()
        .flatMap(provider -> provider.storage(path).stream())
        .findFirst()
        .orElseGet(LocalDisk::new);
  }

  /** Refuses to hold a lake, if two writers could both succeed in {@link #putIfAbsent}. */
  void requireAtomicPut(Path lake);

  /** Makes a folder and its missing parents, so that they survive a power cut. */
  void createFolder(Path folder) throws IOException;

  /** Writes a file under a name that nobody else uses. It is not yet forced to disk. */
  void create(Path file, byte[] content) throws IOException;

  /**
   * Makes a whole file appear, unless its name is taken.
   *
   * @throws FileAlreadyExistsException if the name is taken
   * @throws UnansweredException if the file may yet appear
   */
  void putIfAbsent(Path file, byte[] content, Guard guard) throws IOException;

  /** Makes a whole file of lines of text appear in place of any that has its name. */
  void replace(Path file, byte[] content, Guard guard) throws IOException;

  /** Gives a file or folder a name that nobody else uses. */
  void move(Path from, Path to) throws IOException;

  /** Forces a file's content, or a folder's list of names, to disk. */
  void force(Path path) throws IOException;

  /** Deletes a file, or a folder that holds nothing. Returns whether it did. */
  boolean delete(Path path) throws IOException;

  /**
   * Takes a lock that dies with its process. Empty if another has it, as far as storage can tell.
   */
  Optional<Lock> tryLock(Path file) throws IOException;

  /**
   * A last check, which stops a put by throwing. It runs when a draft already lies in the file's
   * folder, so if that folder is moved away afterwards, the put fails and cannot land in a new one.
   */
  interface Guard {
    Guard NONE = () -> {};

    void check();
  }

  /** A lock that is held. */
  interface Lock {
    void release();
  }

  /** Deletes a folder with all that it holds, following no link. Returns how many files went. */
  default long deleteTree(Path folder) throws IOException {
    long files = 0;
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return delete(folder) ? 1 : 0;
    }
    for (Path inner : list(folder)) {
      files += deleteTree(inner);
    }
    delete(folder);
    return files;
  }

  /** What a folder holds; nothing if there is no such folder. */
  static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.toList();
    } catch (NoSuchFileException deletedMeanwhile) {
      return List.of();
    }
  }
}
