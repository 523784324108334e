package io.varve.table;

import static java.util.Objects.requireNonNull;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.varve.storage.LocalPaths;
import io.varve.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Kernel's access to files. Its default goes through Hadoop, which starts slowly, never forces a
 * file to disk, and lets two writers both believe that they made the same file.
 */
final class NioFileIO implements FileIO {
  private final DeltaTable table;
  private final Storage storage;
  private final Storage.Guard guard;

  NioFileIO(DeltaTable table, Storage.Guard guard) {
    this.table = table;
    this.storage = table.storage();
    this.guard = guard;
  }

  /** Kernel's name for a path. It looks like a URI, but nothing in it is escaped. */
  static String name(Path path) {
    return LocalPaths.isLocal(path) ? "file:" + path : path.toString();
  }

  private Path path(String name) {
    return table.locate(name);
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String name) throws IOException {
    Path first = path(name);
    List<FileStatus> found = new ArrayList<>();
    try (Stream<Path> files = Files.list(requireNonNull(first.getParent()))) {
      for (Path file : files.filter(f -> f.compareTo(first) >= 0).sorted().toList()) {
        status(file).ifPresent(found::add);
      }
    } catch (NoSuchFileException e) {
      // Kernel knows an absent file only by this older exception.
      throw new FileNotFoundException(e.getMessage());
    }
    return Utils.toCloseableIterator(found.iterator());
  }

  @Override
  public FileStatus getFileStatus(String name) throws IOException {
    return status(path(name)).orElseThrow(() -> new FileNotFoundException(name));
  }

  private static Optional<FileStatus> status(Path file) throws IOException {
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(
          FileStatus.of(name(file), facts.size(), facts.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public String resolvePath(String name) {
    return name(path(name));
  }

  @Override
  public boolean mkdirs(String name) throws IOException {
    storage.createFolder(path(name));
    return true;
  }

  @Override
  public InputFile newInputFile(String name, long size) {
    return new NioInputFile(path(name));
  }

  @Override
  public OutputFile newOutputFile(String name) {
    return new NioOutputFile(path(name), storage, guard);
  }

  @Override
  public boolean delete(String name) throws IOException {
    return storage.delete(path(name));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) throws IOException {
    new NioOutputFile(path(to), storage, guard).put(Files.readAllBytes(path(from)), overwrite);
  }
}
