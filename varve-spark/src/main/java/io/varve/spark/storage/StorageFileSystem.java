package io.varve.spark.storage;

import io.varve.Location;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** Lets Spark's tasks read and write Parquet in a bucket for which Spark has no connector. */
@SuppressWarnings("NullAway.Init")
public final class StorageFileSystem extends FileSystem {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final long BLOCK_BYTES = 128L << 20;

  private URI root;

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    setConf(settings);
    root = new Path(name.getScheme(), name.getAuthority(), "/").toUri();
  }

  @Override
  public URI getUri() {
    return root;
  }

  private Location location(Path path) {
    return Location.of(root.getScheme() + "://" + root.getAuthority() + path.toUri().getPath());
  }

  private Storage storage() {
    return StorageProvider.ordinary(location(new Path("/")))
        .orElseThrow(
            () -> new IllegalStateException("varve-buckets is not on this executor's classpath"));
  }

  private static FileStatus status(FileInfo file) {
    return new FileStatus(
        file.bytes(),
        file.isFolder(),
        1,
        BLOCK_BYTES,
        file.modified().toEpochMilli(),
        Locations.hadoop(file.location()));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(
        storage()
            .find(location(path))
            .orElseThrow(() -> new FileNotFoundException(path.toString())));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    FileStatus own = getFileStatus(path);
    return own.isFile()
        ? new FileStatus[] {own}
        : storage().list(location(path)).stream()
            .map(StorageFileSystem::status)
            .toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(
        new BufferedFSInputStream(
            new Ranges(storage(), location(path), getFileStatus(path).getLen()), BUFFER_BYTES));
  }

  /** Asks for each range that is read. Parquet reads few, and big ones. */
  private static final class Ranges extends FSInputStream {
    private final Storage storage;
    private final Location file;
    private final long bytes;
    private long position;

    Ranges(Storage storage, Location file, long bytes) {
      this.storage = storage;
      this.file = file;
      this.bytes = bytes;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (length == 0 || position >= bytes) {
        return length == 0 ? 0 : -1;
      }
      try (InputStream in = storage.read(file, position, length)) {
        int count = in.readNBytes(buffer, offset, length);
        position += count;
        return count == 0 ? -1 : count;
      }
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public void seek(long to) {
      position = to;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long to) {
      return false;
    }
  }

  /** The file is written locally, and uploaded when it is closed. Each has a name of its own. */
  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    Storage.Scratch scratch = storage().scratch(location(path));
    java.nio.file.Path draft = scratch.folder().resolve("draft");
    return new FSDataOutputStream(
        new BufferedOutputStream(Files.newOutputStream(draft), BUFFER_BYTES) {
          private boolean closed;

          @Override
          public void close() throws IOException {
            if (!closed) {
              closed = true;
              try (scratch) {
                super.close();
                storage().upload(location(path), draft);
              }
            }
          }
        },
        statistics);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return storage().delete(location(path))
        || (recursive && storage().deleteTree(location(path)) > 0);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    return true;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(root);
  }

  @Override
  public void setWorkingDirectory(Path path) {
    throw new UnsupportedOperationException("a bucket has no working directory");
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw new UnsupportedOperationException("a bucket cannot append");
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException("a bucket cannot rename");
  }
}
