package io.varve.spark;

import io.varve.VarveException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * One of Hadoop's file systems, for reading through {@code java.nio}. Two with the same root are
 * equal. Nothing connects until a file is asked for.
 */
final class HadoopFileSystem extends FileSystem {
  private final org.apache.hadoop.fs.Path root;
  private final Supplier<Configuration> source;
  private @Nullable Configuration settings;
  private org.apache.hadoop.fs.@Nullable FileSystem client;

  HadoopFileSystem(URI location, Supplier<Configuration> source) {
    this.root = new org.apache.hadoop.fs.Path(location.getScheme(), location.getAuthority(), "/");
    this.source = source;
  }

  URI root() {
    return root.toUri();
  }

  synchronized Configuration settings() {
    if (settings == null) {
      settings = source.get();
    }
    return settings;
  }

  /** Hadoop shares it with Spark, so it is never closed here. */
  synchronized org.apache.hadoop.fs.FileSystem client() throws IOException {
    if (client == null) {
      try {
        client = root.getFileSystem(settings());
      } catch (UnsupportedFileSystemException | RuntimeException e) {
        // An unknown host, and a connector that is not on the classpath, come unchecked.
        throw VarveException.usage(
            "Hadoop cannot open " + root + ": " + e.getMessage(),
            "check the location, and that Spark has the connector and the settings for it");
      }
    }
    return client;
  }

  @Override
  public FileSystemProvider provider() {
    return HadoopReads.INSTANCE;
  }

  @Override
  public HadoopPath getPath(String first, String... more) {
    return HadoopPath.of(this, more.length == 0 ? first : first + "/" + String.join("/", more));
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of(getPath("/"));
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  /** Writes go through {@link HadoopStorage}. */
  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return Set.of("basic");
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    throw new UnsupportedOperationException();
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HadoopFileSystem that && root.equals(that.root);
  }

  @Override
  public int hashCode() {
    return root.hashCode();
  }

  /** The root's URI, which ends in a slash. */
  @Override
  public String toString() {
    return root.toString();
  }
}
