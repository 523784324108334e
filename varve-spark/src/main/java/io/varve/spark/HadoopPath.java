package io.varve.spark;

import java.io.IOException;
import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path on one of Hadoop's file systems. If it is absolute, its text is its URI, unescaped. */
record HadoopPath(HadoopFileSystem system, boolean absolute, List<String> names) implements Path {
  static HadoopPath of(HadoopFileSystem system, String text) {
    return new HadoopPath(
        system,
        text.startsWith("/"),
        Stream.of(text.split("/", -1)).filter(name -> !name.isEmpty()).toList());
  }

  static HadoopPath cast(Path path) {
    if (path instanceof HadoopPath ours) {
      return ours;
    }
    throw new ProviderMismatchException(path + " is not one of Hadoop's");
  }

  org.apache.hadoop.fs.Path hadoop() {
    URI root = system.root();
    return new org.apache.hadoop.fs.Path(
        root.getScheme(), root.getAuthority(), "/" + String.join("/", names));
  }

  @Override
  public HadoopFileSystem getFileSystem() {
    return system;
  }

  @Override
  public boolean isAbsolute() {
    return absolute;
  }

  @Override
  public @Nullable Path getRoot() {
    return absolute ? new HadoopPath(system, true, List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    return names.isEmpty() ? null : getName(names.size() - 1);
  }

  @Override
  public @Nullable Path getParent() {
    return names.size() < (absolute ? 1 : 2)
        ? null
        : new HadoopPath(system, absolute, names.subList(0, names.size() - 1));
  }

  @Override
  public int getNameCount() {
    return names.size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int from, int to) {
    return new HadoopPath(system, false, names.subList(from, to));
  }

  @Override
  public boolean startsWith(Path other) {
    return other.getNameCount() <= names.size()
        && other.equals(new HadoopPath(system, absolute, names.subList(0, other.getNameCount())));
  }

  @Override
  public boolean endsWith(Path other) {
    int start = names.size() - other.getNameCount();
    return other.equals(this) || (start >= 0 && other.equals(subpath(start, names.size())));
  }

  @Override
  public Path normalize() {
    List<String> kept = new ArrayList<>();
    for (String name : names) {
      boolean up = name.equals("..");
      if (up && !kept.isEmpty() && !kept.get(kept.size() - 1).equals("..")) {
        kept.remove(kept.size() - 1);
      } else if (!name.equals(".") && !(up && absolute)) {
        kept.add(name);
      }
    }
    return new HadoopPath(system, absolute, List.copyOf(kept));
  }

  @Override
  public Path resolve(Path other) {
    return other.isAbsolute() ? other : joined(absolute, names, cast(other).names);
  }

  @Override
  public Path relativize(Path other) {
    List<String> target = cast(other).names;
    int shared = 0;
    while (shared < Math.min(names.size(), target.size())
        && names.get(shared).equals(target.get(shared))) {
      shared++;
    }
    return joined(
        false,
        Collections.nCopies(names.size() - shared, ".."),
        target.subList(shared, target.size()));
  }

  private Path joined(boolean fromRoot, List<String> first, List<String> rest) {
    return new HadoopPath(system, fromRoot, Stream.concat(first.stream(), rest.stream()).toList());
  }

  @Override
  public URI toUri() {
    return hadoop().toUri();
  }

  @Override
  public Path toAbsolutePath() {
    return new HadoopPath(system, true, names);
  }

  /** Hadoop has no symbolic links. */
  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    system.provider().checkAccess(this);
    return toAbsolutePath().normalize();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new ProviderMismatchException(this + " cannot be watched");
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return (absolute ? system.toString() : "") + String.join("/", names);
  }
}
