package io.varve.storage;

import static java.util.Objects.requireNonNullElse;

import io.varve.Location;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Local copies of whole files that lie elsewhere, in a folder that only its user can read. A copy
 * appears whole and never changes. A reader takes a hard link to it, so any process may evict any
 * copy at any time.
 *
 * @param limit in bytes
 */
public record FileCache(long limit) {
  private static final LocalDisk DISK = new LocalDisk();

  /** A private folder beside the copies. */
  public static Path folder(String name) throws IOException {
    Path folder = root().resolve(name);
    try {
      return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
          ? Files.createDirectories(
              folder,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
          : Files.createDirectories(folder);
    } catch (IOException e) {
      throw VarveException.usage(
          "cannot make the cache " + folder + ": " + e,
          "set XDG_CACHE_HOME to a folder that you may write");
    }
  }

  private static Path root() {
    String named = Objects.toString(System.getenv("XDG_CACHE_HOME"), "");
    return (named.isEmpty()
            ? Path.of(
                requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")),
                ".cache")
            : Path.of(named))
        .resolve("varve/files")
        .toAbsolutePath();
  }

  private static String name(String key) {
    return DigestUtils.sha256Hex(key);
  }

  /** A lock that stands for one at a location that has none. */
  public static Optional<Storage.Lock> tryLock(Location file) throws IOException {
    return LockFile.tryLock(folder("locks").toRealPath().resolve(name(file.toString())));
  }

  /**
   * Gives the copy another name in the cache's folder, and returns whether there was one.
   *
   * @param key names one content for ever
   */
  public boolean link(String key, Path as) throws IOException {
    try {
      Files.createLink(as, root().resolve("copies").resolve(name(key)));
    } catch (NoSuchFileException e) {
      return false;
    }
    Files.setLastModifiedTime(as, FileTime.from(Instant.now()));
    return true;
  }

  /** Keeps a finished file of the cache's folder. */
  public void keep(String key, Path file) throws IOException {
    if (Files.size(file) <= limit) {
      DISK.force(file);
      try {
        Files.createLink(folder("copies").resolve(name(key)), file);
      } catch (FileAlreadyExistsException ignored) {
        // Another run has kept the same content.
      }
    }
  }

  /** Refuses a download for which the disk has no room. */
  public static void requireRoom(long bytes) throws IOException {
    long free = Files.getFileStore(folder("copies")).getUsableSpace();
    if (bytes > free) {
      throw VarveException.usage(
          "this needs %,d MB more in the cache %s, whose disk has %,d MB free"
              .formatted((bytes >> 20) + 1, root(), free >> 20),
          "set XDG_CACHE_HOME to a bigger disk, or use --engine spark");
    }
  }

  /** Evicts the copies that were used longest ago, until the others are within the limit. */
  public void trim() throws IOException {
    long kept = 0;
    for (FileInfo copy :
        DISK.list(Location.of(root().resolve("copies"))).stream()
            .sorted(Comparator.comparing(FileInfo::modified).reversed())
            .toList()) {
      kept += copy.bytes();
      if (kept > limit) {
        DISK.delete(copy.location());
      }
    }
  }

  /** Deletes every copy, since any may hold erased values. */
  public static void clear() {
    try {
      new FileCache(-1).trim();
    } catch (IOException e) {
      throw VarveException.retry("cannot clear the cache " + root() + ": " + e, e);
    }
  }
}
