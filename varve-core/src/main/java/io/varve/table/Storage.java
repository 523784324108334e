package io.varve.table;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Every write that this package makes to a table's folder. Tests extend it to fail at a chosen
 * write.
 */
class Storage {
  /** Makes a folder and its missing parents, so that they survive a power cut. */
  void createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent);
      Files.createDirectories(folder);
      force(parent);
    }
  }

  /** Writes a file under a name that nobody else uses. It is not yet forced to disk. */
  void create(Path file, byte[] content) throws IOException {
    Files.write(file, content, CREATE_NEW, WRITE);
  }

  /**
   * Makes a whole file appear, unless its name is taken. A rename would replace a rival's file; a
   * hard link cannot.
   *
   * @throws FileAlreadyExistsException if the name is taken
   */
  void putIfAbsent(Path file, byte[] content) throws IOException {
    put(file, content, draft -> Files.createLink(file, draft));
  }

  /** Makes a whole file appear in place of any that has its name. */
  void replace(Path file, byte[] content) throws IOException {
    // Hadoop's local file system would check the new content against the old one's checksum.
    delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    put(file, content, draft -> move(draft, file));
  }

  private void put(Path file, byte[] content, Publication publication) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      create(draft, content);
      force(draft);
      publication.publish(draft);
      force(requireNonNull(file.getParent()));
    } finally {
      delete(draft);
    }
  }

  void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Forces a file's content, or a folder's list of names, to disk. */
  void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  /** Deletes a file, or a folder that holds nothing. Returns whether it did. */
  boolean delete(Path path) throws IOException {
    try {
      return Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  /** Deletes a folder with all that it holds, following no link. Returns how many files went. */
  long deleteTree(Path folder) throws IOException {
    long files = 0;
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          files += Files.isRegularFile(path) ? 1 : 0;
          delete(path);
        }
      }
    }
    return files;
  }

  /** What a folder holds; nothing if there is no such folder. */
  static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.toList();
    }
  }

  private interface Publication {
    void publish(Path draft) throws IOException;
  }
}
