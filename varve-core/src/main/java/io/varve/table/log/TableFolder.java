package io.varve.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.AccessDeniedException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Where a table's files are, and the storage that reaches them. Safe to share between threads. */
public final class TableFolder {
  /** Delta's tools, VACUUM among them, skip folders whose name starts with an underscore. */
  public static final String OWN_FOLDER = "_varve";

  public static final String LOG_FOLDER = "_delta_log";
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/.*");

  private final Location location;
  private final Storage storage;
  private final Log log;

  /** The state files that have been seen. A manifest does not give their sizes. */
  private final Map<Location, FileInfo> seen = new ConcurrentHashMap<>();

  public TableFolder(Location location, Storage storage) {
    this.location = location;
    this.storage = storage;
    this.log = new Log(location.resolve(LOG_FOLDER), storage);
  }

  public Location location() {
    return location;
  }

  /** What messages call the table. */
  public String name() {
    return location.name();
  }

  public Storage storage() {
    return storage;
  }

  /** The storage of a file that the log names, which may lie outside the table. */
  public Storage storageOf(Location file) {
    return file.isWithin(location) ? storage : Storage.of(file);
  }

  public Log log() {
    return log;
  }

  /** The file that the log names by this URI, which is relative to the folder or absolute. */
  public Location resolve(String uri) {
    try {
      // Not java.net.URI, which refuses the bare spaces and brackets that some writers leave.
      String path = URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
      return SCHEME.matcher(uri).matches() ? Location.of(path) : location.resolve(path);
    } catch (IllegalArgumentException e) {
      throw VarveException.data(
          "the log of %s names the file %s, which is no path here: %s"
              .formatted(name(), uri, e.getMessage()),
          "use a UTF-8 locale, or rewrite the table with the tool that wrote it");
    }
  }

  public Location stateFolder() {
    return location.resolve(OWN_FOLDER);
  }

  /** The state file that has this file name. */
  public Location stateFile(String name) {
    Location file = stateFolder().resolve(name);
    if (!stateFolder().equals(file.parent()) || name.equals(".") || name.equals("..")) {
      throw VarveException.data(
          "the state of " + name() + " names " + name + ", which is outside " + stateFolder(),
          "restore that folder from a backup");
    }
    return file;
  }

  /** One of these files that is gone, if any is. Several in one folder take one listing. */
  public Optional<Location> missing(Collection<Location> files) {
    Map<Location, Set<Location>> byFolder = new LinkedHashMap<>();
    files.forEach(
        file -> byFolder.computeIfAbsent(file.parent(), unused -> new LinkedHashSet<>()).add(file));
    for (Set<Location> sought : byFolder.values()) {
      Location first = sought.iterator().next();
      Storage its = storageOf(first);
      try {
        if (sought.size() > 1) {
          its.list(first.parent()).stream()
              .filter(file -> sought.remove(file.location()))
              .forEach(this::see);
        }
        for (Location file : sought) {
          Optional<FileInfo> found = its.find(file);
          if (found.isEmpty()) {
            return Optional.of(file);
          }
          see(found.get());
        }
      } catch (AccessDeniedException ignored) {
        // A file that may not be seen is not gone, and reading it will say what is wrong.
      } catch (IOException e) {
        throw VarveException.retry("cannot look at " + first + ": " + e, e);
      }
    }
    return Optional.empty();
  }

  private void see(FileInfo file) {
    if (file.location().parent().equals(stateFolder())) {
      seen.put(file.location(), file);
    }
  }

  /** The size of a state file, if {@link #missing} has come across it. */
  public OptionalLong knownBytes(Location file) {
    FileInfo found = seen.get(file);
    return found == null ? OptionalLong.empty() : OptionalLong.of(found.bytes());
  }

  @Override
  public String toString() {
    return location.toString();
  }
}
