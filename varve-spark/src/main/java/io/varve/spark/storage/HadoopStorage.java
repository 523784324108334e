package io.varve.spark.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.storage.UnansweredException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * Storage on Hadoop's FileSystem, with log entries put by Delta's LogStore. Closing a file hands it
 * to the servers, whose settings say when it reaches a disk, so there is nothing to sync.
 */
final class HadoopStorage implements Storage {
  // Hadoop has no lock that dies with its process, so only this driver's threads are kept apart.
  private static final Set<Location> LOCKED = ConcurrentHashMap.newKeySet();

  /** These show a file while it is being written. An object store shows it once it is closed. */
  private static final Set<String> NEED_DRAFTS =
      Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs", "abfs", "abfss");

  /** The logs that the connector and Varve's own client are known to share. */
  private static final Set<Location> SHARED = ConcurrentHashMap.newKeySet();

  private final boolean objectStore;
  private final Supplier<Configuration> source;
  private @Nullable Configuration settings;

  /** Nothing connects until a file is asked for. */
  HadoopStorage(Location location, Supplier<Configuration> source) {
    objectStore = Locations.scheme(location).matches("s3a?|gs");
    this.source = source;
  }

  private record Entry(Location location, FileStatus status) implements FileInfo {
    @Override
    public boolean isFolder() {
      return status.isDirectory();
    }

    @Override
    public boolean isFile() {
      return status.isFile();
    }

    @Override
    public long bytes() {
      return status.getLen();
    }

    @Override
    public Instant modified() {
      return Instant.ofEpochMilli(status.getModificationTime());
    }

    @Override
    public String stamp() {
      FileTime time = FileTime.fromMillis(status.getModificationTime());
      return bytes() + " " + time + " " + time;
    }
  }

  private synchronized Configuration settings() {
    if (settings == null) {
      settings = source.get();
    }
    return settings;
  }

  /** Hadoop shares it with Spark, so it is never closed here. */
  private FileSystem client(Path path) throws IOException {
    try {
      return path.getFileSystem(settings());
    } catch (UnsupportedFileSystemException | RuntimeException e) {
      // An unknown host, and a connector that is not on the classpath, come unchecked.
      throw VarveException.usage(
          "Hadoop cannot open " + new Path(path, "/") + ": " + e.getMessage(),
          "check the location, and that Spark has the connector and the settings for it");
    }
  }

  @Override
  public List<FileInfo> list(Location folder) throws IOException {
    Path path = Locations.hadoop(folder);
    try {
      // The listing of a file is that file itself.
      return Stream.of(client(path).listStatus(path))
          .filter(status -> status.getPath().depth() > path.depth())
          .<FileInfo>map(status -> new Entry(folder.resolve(status.getPath().getName()), status))
          .toList();
    } catch (FileNotFoundException | org.apache.hadoop.fs.ParentNotDirectoryException e) {
      return List.of();
    }
  }

  @Override
  public Optional<FileInfo> find(Location location) throws IOException {
    Path path = Locations.hadoop(location);
    try {
      return Optional.of(new Entry(location, client(path).getFileStatus(path)));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(Location file, long offset, long length) throws IOException {
    Path path = Locations.hadoop(file);
    FSDataInputStream in;
    try {
      in = client(path).open(path);
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(file.toString());
    }
    try {
      if (offset > 0) {
        in.seek(offset);
      }
      return BoundedInputStream.builder().setInputStream(in).setMaxCount(length).get();
    } catch (EOFException beyondTheEnd) {
      in.close();
      return InputStream.nullInputStream();
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public void put(Location file, Content content, Guard guard) throws IOException {
    publish(file, content, guard, true);
  }

  @Override
  public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
    if (!file.parent().name().equals("_delta_log") || !file.name().endsWith(".json")) {
      // A LogStore takes only text. This name is unique, or a checkpoint's, on which writers agree.
      publish(file, out -> out.write(content), guard, false);
      return;
    }
    Optional<Storage> bucket = LogStores.conditionalPut(file, settings());
    if (bucket.isPresent()) {
      requireSameStore(bucket.get(), file.parent());
      bucket.get().putIfAbsent(file, content, guard);
      return;
    }
    Path path = Locations.hadoop(file);
    GuardedLines lines = new GuardedLines(new String(content, UTF_8).lines().iterator(), guard);
    createFolder(file.parent());
    try {
      LogStores.of(file, settings()).write(path, lines, false);
    } catch (FileAlreadyExistsException | FileNotFoundException verdict) {
      throw verdict;
    } catch (IOException e) {
      throw lines.passed ? new UnansweredException(e) : e;
    }
  }

  /** The connector has settings of its own, and so may have another endpoint. */
  private void requireSameStore(Storage bucket, Location log) throws IOException {
    if (SHARED.contains(log)) {
      return;
    }
    Location probe = log.resolve(".varve-" + UUID.randomUUID() + ".tmp");
    put(probe, out -> out.write(0), Guard.NONE);
    try {
      if (bucket.find(probe).isEmpty()) {
        throw VarveException.usage(
            "Spark's connector and Varve's commits reach different stores for " + log,
            "set AWS_ENDPOINT_URL on the driver to the connector's endpoint");
      }
    } finally {
      delete(probe);
    }
    SHARED.add(log);
  }

  @Override
  public boolean isObjectStore() {
    return objectStore;
  }

  private void publish(Location file, Content content, Guard guard, boolean overwrite)
      throws IOException {
    Path path = Locations.hadoop(file);
    FileSystem client = client(path);
    try {
      if (NEED_DRAFTS.contains(path.toUri().getScheme().toLowerCase(Locale.ROOT))) {
        Path draft = new Path(path.getParent(), ".varve-" + UUID.randomUUID() + ".tmp");
        try {
          try (OutputStream out = client.create(draft, false)) {
            content.writeTo(out);
          }
          guard.check();
          FileContext.getFileContext(path.toUri(), settings())
              .rename(draft, path, overwrite ? Options.Rename.OVERWRITE : Options.Rename.NONE);
        } finally {
          client.delete(draft, false);
        }
      } else {
        // Closing a stream would publish even half of the content, so all of it is made first.
        try (Scratch scratch = scratch(file)) {
          Location whole = Location.of(scratch.folder()).resolve("content");
          scratch.disk().put(whole, content, guard);
          client.copyFromLocalFile(false, overwrite, Locations.hadoop(whole), path);
        }
      }
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException
        | org.apache.hadoop.fs.PathExistsException e) {
      throw new FileAlreadyExistsException(file.toString());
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
  public boolean delete(Location location) throws IOException {
    Path path = Locations.hadoop(location);
    try {
      // Not every connector says by the type of its exception that a folder holds something.
      return list(location).isEmpty() && client(path).delete(path, false);
    } catch (PathIsNotEmptyDirectoryException filledMeanwhile) {
      return false;
    }
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    Path path = Locations.hadoop(folder);
    if (!client(path).mkdirs(path)) {
      throw new IOException("cannot make " + folder);
    }
  }

  @Override
  public void moveFolder(Location folder, Location to) throws IOException {
    Path target = Locations.hadoop(to);
    createFolder(to.parent());
    // Hadoop would move the folder into one that exists.
    delete(to);
    if (client(target).exists(target) || !client(target).rename(Locations.hadoop(folder), target)) {
      throw new IOException("cannot move " + folder + " to " + to);
    }
  }

  @Override
  public void requireAtomicPut(Location lake) {
    if (LogStores.conditionalPut(lake, settings()).isEmpty()) {
      LogStores.of(lake, settings());
    }
  }

  @Override
  public Optional<Lock> tryLock(Location file) {
    return LOCKED.add(file) ? Optional.of(() -> LOCKED.remove(file)) : Optional.empty();
  }
}
