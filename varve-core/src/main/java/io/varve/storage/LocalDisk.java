package io.varve.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.varve.Location;
import io.varve.VarveException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A local or mounted disk. Its protected methods are the single writes of which the others are
 * made, and tests override them to fail at a chosen one.
 */
public class LocalDisk implements Storage {
  /** Refuses a location that is not local. */
  static Storage reaching(Location location) {
    if (!location.isLocal()) {
      throw VarveException.usage(
          location + " is not on a local or mounted disk, nor in a bucket that Varve can reach",
          "use s3://, az://, abfss:// or gs://, for which a Java program needs varve-buckets; or use --engine spark");
    }
    return new LocalDisk();
  }

  @Override
  public List<FileInfo> list(Location folder) throws IOException {
    List<FileInfo> found = new ArrayList<>();
    if (Files.isDirectory(folder.toPath())) {
      try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder.toPath())) {
        paths.forEach(path -> found.add(new Entry(Location.of(path), null)));
      } catch (NoSuchFileException deletedMeanwhile) {
        return List.of();
      } catch (DirectoryIteratorException e) {
        throw requireNonNull(e.getCause());
      }
    }
    return found;
  }

  @Override
  public Optional<FileInfo> find(Location location) throws IOException {
    return attributes(location.toPath()).map(found -> new Entry(location, found));
  }

  private static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (FileSystemException e) {
      // Java has no exception of its own for a path through a file, or for a link to itself.
      Path parent = path.getParent();
      if (!(e instanceof AccessDeniedException)
          && (Files.isSymbolicLink(path)
              || (parent != null
                  && attributes(parent).filter(BasicFileAttributes::isDirectory).isEmpty()))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public InputStream read(Location file, long offset, long length) throws IOException {
    SeekableByteChannel channel = Files.newByteChannel(file.toPath());
    try {
      InputStream in = Channels.newInputStream(offset == 0 ? channel : channel.position(offset));
      return length == Long.MAX_VALUE
          ? in
          : BoundedInputStream.builder().setInputStream(in).setMaxCount(length).get();
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public void put(Location file, Content content, Guard guard) throws IOException {
    boolean exists = Files.exists(file.toPath());
    Path target = exists ? file.toPath().toRealPath() : file.toPath();
    publish(
        target,
        draft ->
            create(
                draft,
                out -> {
                  // Whoever could not read the old file must not get to read the new one.
                  if (exists && supports(target, "posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                  }
                  content.writeTo(out);
                }),
        guard,
        draft -> {
          // Hadoop's local file system would check the new content against the old checksum.
          Path checksum = target.resolveSibling("." + target.getFileName() + ".crc");
          if (Files.exists(checksum)) {
            remove(checksum);
          }
          replace(draft, target);
        });
  }

  @Override
  public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
    Path target = file.toPath();
    publish(
        target,
        draft -> create(draft, out -> out.write(content)),
        guard,
        draft -> link(draft, target));
  }

  private void publish(Path file, Step write, Guard guard, Step name) throws IOException {
    Path folder = requireNonNull(file.getParent());
    Path draft = folder.resolve(".varve-" + UUID.randomUUID() + ".tmp");
    createFolders(folder);
    try {
      write.apply(draft);
      force(draft);
      guard.check();
      name.apply(draft);
      force(folder);
    } finally {
      remove(draft);
    }
  }

  @Override
  public boolean delete(Location location) throws IOException {
    return remove(location.toPath());
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    createFolders(folder.toPath());
  }

  private void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolders(parent);
      makeFolder(folder);
      force(parent);
    }
  }

  @Override
  public void moveFolder(Location folder, Location to) throws IOException {
    createFolders(to.parent().toPath());
    replace(folder.toPath(), to.toPath());
    force(to.parent().toPath());
    force(folder.parent().toPath());
  }

  /** A disk without hard links fails each put instead. */
  @Override
  public void requireAtomicPut(Location lake) {}

  @Override
  public Optional<Lock> tryLock(Location file) throws IOException {
    Path folder = file.parent().toPath();
    try {
      createFolders(folder);
      return LockFile.tryLock(folder.toRealPath().resolve(file.name()));
    } catch (FileSystemException e) {
      // Java has no exception of its own for a disk that is mounted read-only.
      Path existing = folder;
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = requireNonNull(existing.getParent());
      }
      throw Files.isWritable(existing) ? e : new AccessDeniedException(file.toString());
    }
  }

  /** It lies on the same disk as the table, so that an upload copies nothing. */
  @Override
  public Scratch scratch(Location nearby) throws IOException {
    createFolders(nearby.parent().toPath());
    makeFolder(nearby.toPath());
    return new Scratch(nearby.toPath(), this);
  }

  public Scratch temporaryScratch() throws IOException {
    return new Scratch(Files.createTempDirectory("varve-"), this);
  }

  @Override
  public void upload(Location file, Path finished) throws IOException {
    createFolders(file.parent().toPath());
    link(finished, file.toPath());
  }

  @Override
  public void sync(Collection<Location> files) throws IOException {
    for (Location file : files) {
      force(file.toPath());
    }
    for (Location folder : files.stream().map(Location::parent).distinct().toList()) {
      force(folder.toPath());
    }
  }

  @Override
  public Location canonical(Location location) throws IOException {
    return Location.of(location.toPath().toRealPath());
  }

  protected void makeFolder(Path folder) throws IOException {
    Files.createDirectories(folder);
  }

  protected void create(Path file, Content content) throws IOException {
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, CREATE_NEW, WRITE))) {
      content.writeTo(out);
    }
  }

  /** A rename would replace another writer's file, and a hard link cannot. */
  protected void link(Path draft, Path file) throws IOException {
    Files.createLink(file, draft);
  }

  protected void replace(Path draft, Path file) throws IOException {
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Forces a file's content, or a folder's list of names, to disk. */
  protected void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  protected boolean remove(Path path) throws IOException {
    try {
      return Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  private static boolean supports(Path path, String view) {
    return path.getFileSystem().supportedFileAttributeViews().contains(view);
  }

  private interface Step {
    void apply(Path draft) throws IOException;
  }

  /**
   * A local listing gives only names, and a log has thousands of which few matter. So the rest is
   * read when it is first asked for. A file that is gone by then is empty and old.
   */
  private static final class Entry implements FileInfo {
    private final Location location;
    private boolean known;
    private @Nullable BasicFileAttributes facts;
    private @Nullable String stamp;

    Entry(Location location, @Nullable BasicFileAttributes facts) {
      this.location = location;
      this.facts = facts;
      this.known = facts != null;
    }

    private synchronized Optional<BasicFileAttributes> facts() {
      if (!known) {
        try {
          facts = attributes(location.toPath()).orElse(null);
        } catch (AccessDeniedException e) {
          // Whoever goes on to open it is told why that fails.
          facts = null;
        } catch (IOException e) {
          throw unreadable(e);
        }
        known = true;
      }
      return Optional.ofNullable(facts);
    }

    @Override
    public Location location() {
      return location;
    }

    @Override
    public boolean isFolder() {
      return facts().filter(BasicFileAttributes::isDirectory).isPresent();
    }

    @Override
    public boolean isFile() {
      return facts().filter(BasicFileAttributes::isRegularFile).isPresent();
    }

    @Override
    public boolean isLink() {
      return Files.isSymbolicLink(location.toPath());
    }

    @Override
    public long bytes() {
      return facts().map(BasicFileAttributes::size).orElse(0L);
    }

    @Override
    public Instant modified() {
      return facts().map(found -> found.lastModifiedTime().toInstant()).orElse(Instant.EPOCH);
    }

    @Override
    public synchronized String stamp() {
      if (stamp == null) {
        stamp =
            facts()
                .map(found -> found.size() + " " + found.lastModifiedTime() + " " + changed(found))
                .orElse("0 ");
      }
      return stamp;
    }

    /** Copying tools preserve the modification time, but none can set that of the last change. */
    private Object changed(BasicFileAttributes found) {
      Path path = location.toPath();
      try {
        return supports(path, "unix")
            ? Files.getAttribute(path, "unix:ctime")
            : found.creationTime();
      } catch (NoSuchFileException e) {
        return FileTime.from(Instant.EPOCH);
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    private VarveException unreadable(IOException cause) {
      return VarveException.retry("cannot look at " + location + ": " + cause, cause);
    }
  }
}
