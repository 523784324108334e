package io.varve.duckdb;

import static java.util.Objects.requireNonNull;

import io.varve.Listener;
import io.varve.Location;
import io.varve.Settings;
import io.varve.VarveException;
import io.varve.engine.parquet.FileTarget;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.storage.FileCache;
import io.varve.storage.FileInfo;
import io.varve.storage.InParallel;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files from elsewhere that one session reads and writes, since DuckDB opens no URL. Each has a
 * name in a folder of the session's, so that it outlasts its eviction from the cache.
 */
final class LocalCopies implements AutoCloseable {
  private static final Pattern UNIQUE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final LocalDisk disk = new LocalDisk();
  private final FileCache cache;
  private final Listener listener;
  private final Map<String, Location> held = new HashMap<>();
  private @Nullable SpillFolder folder;
  private int names;

  /**
   * @param stamp empty if the name alone stands for the content
   */
  private record Wanted(Location file, String stamp, long bytes) {
    String key() {
      return file + " " + stamp;
    }
  }

  LocalCopies(Settings settings) {
    cache = new FileCache(settings.cacheSize());
    listener = settings.listener();
  }

  /** The same scan of local files. */
  Plan.Scan of(Plan.Scan scan) {
    return scan.files().stream().allMatch(file -> file.path().isLocal())
        ? scan
        : new Plan.Scan(
            of(scan.files()), scan.stored(), scan.fields(), scan.constants(), scan.positions());
  }

  List<ScanFile> of(List<ScanFile> files) {
    try {
      List<Wanted> wanted =
          InParallel.map(
              files.stream().filter(file -> !file.path().isLocal()).toList(),
              LocalCopies::identify);
      fetch(wanted);
      Iterator<Wanted> next = wanted.iterator();
      return files.stream()
          .map(
              file ->
                  file.path().isLocal()
                      ? file
                      : new ScanFile(
                          requireNonNull(held.get(next.next().key())),
                          file.bytes(),
                          file.constants(),
                          file.positions(),
                          file.only()))
          .toList();
    } catch (IOException e) {
      throw VarveException.retry(
          "cannot fetch the files in " + files.get(0).path().parent() + ": " + e, e);
    }
  }

  /**
   * A table's file with a UUID in its name never changes. A source file may, and has no size from a
   * log.
   */
  private static Wanted identify(ScanFile file) throws IOException {
    Location path = file.path();
    if (UNIQUE.matcher(path.name()).find()
        && (file.bytes().isPresent() || path.parent().name().equals("_varve"))) {
      return new Wanted(path, "", file.bytes().orElse(0));
    }
    FileInfo found = look(path);
    return new Wanted(path, found.stamp(), found.bytes());
  }

  private static FileInfo look(Location file) throws IOException {
    return Storage.of(file).find(file).orElseThrow(() -> new NoSuchFileException(file.toString()));
  }

  private void fetch(List<Wanted> wanted) throws IOException {
    Map<Wanted, Location> missing = new LinkedHashMap<>();
    for (Wanted file : wanted) {
      if (!held.containsKey(file.key()) && !missing.containsKey(file)) {
        // DuckDB's messages name the copy.
        Location copy =
            unused(
                "-"
                    + file.file()
                        .name()
                        .replaceAll("[^\\w.-]", "_")
                        .replaceFirst(".*(.{100})", "$1"));
        if (cache.link(file.key(), copy.toPath())) {
          held.put(file.key(), copy);
        } else {
          missing.put(file, copy);
        }
      }
    }
    if (!missing.isEmpty()) {
      FileCache.requireRoom(missing.keySet().stream().mapToLong(Wanted::bytes).sum());
      listener.progress("download", 0, missing.size());
      InParallel.map(
          List.copyOf(missing.entrySet()),
          file -> download(file.getKey(), file.getValue()),
          done -> listener.progress("download", done, missing.size()));
      missing.forEach((file, copy) -> held.put(file.key(), copy));
    }
  }

  private Location download(Wanted wanted, Location copy) throws IOException {
    try (InputStream in = Storage.of(wanted.file()).read(wanted.file())) {
      disk.put(copy, in::transferTo, Storage.Guard.NONE);
    }
    if (!wanted.stamp().isEmpty() && !look(wanted.file()).stamp().equals(wanted.stamp())) {
      throw new IOException(wanted.file() + " changed while it was being read");
    }
    cache.keep(wanted.key(), copy.toPath());
    return copy;
  }

  /**
   * A folder to write in. For a distant target it lies in the cache's, so that its files can be
   * kept.
   */
  Storage.Scratch scratch(FileTarget target) throws IOException {
    return target.staging().isLocal()
        ? target.storage().scratch(target.staging())
        : disk.scratch(unused(""));
  }

  /** Keeps a file that has been uploaded, since the next refresh is likely to read it. */
  void uploaded(Location file, Path content) throws IOException {
    if (!file.isLocal()) {
      cache.keep(new Wanted(file, "", 0).key(), content);
    }
  }

  private Location unused(String suffix) throws IOException {
    if (folder == null) {
      folder = SpillFolder.in(FileCache.folder("in-use"));
      disk.createFolder(Location.of(folder.path()));
    }
    return Location.of(folder.path()).resolve(names++ + suffix);
  }

  @Override
  public void close() {
    if (folder != null) {
      folder.close();
      folder = null;
      try {
        cache.trim();
      } catch (IOException e) {
        listener.warning("cannot trim the cache: " + e);
      }
    }
  }
}
