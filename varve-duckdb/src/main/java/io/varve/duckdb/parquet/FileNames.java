package io.varve.duckdb.parquet;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.duckdb.syntax.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names files to DuckDB. It takes a backslash for a separator in a pattern and where it makes
 * folders, so there a path that has one goes by a symbolic link, which lasts as long as the
 * session.
 */
public final class FileNames implements AutoCloseable {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  private final Map<Path, Path> links = new HashMap<>();
  private @Nullable Path folder;

  /** The SQL of a pattern that matches only this file. */
  public String pattern(Location file) {
    Path path = file.toPath();
    Path named = WILDCARD.matcher(path.toString()).find() ? withoutBackslash(path) : path;
    return Quoting.text(WILDCARD.matcher(named.toString()).replaceAll("[$0]"));
  }

  /** An absolute path that leads to the same file or folder. */
  public Path withoutBackslash(Path file) {
    Path path = file.toAbsolutePath();
    for (Path name : path) {
      if (name.toString().contains("\\")) {
        return links.computeIfAbsent(path, this::link);
      }
    }
    return path;
  }

  private Path link(Path target) {
    try {
      if (folder == null) {
        folder = Files.createTempDirectory("duckdb-links-");
      }
      return Files.createSymbolicLink(folder.resolve(String.valueOf(links.size())), target);
    } catch (IOException e) {
      throw VarveException.retry("cannot make a link to " + target + ": " + e, e);
    }
  }

  @Override
  public void close() {
    try {
      for (Path link : links.values()) {
        Files.deleteIfExists(link);
      }
      if (folder != null) {
        Files.deleteIfExists(folder);
      }
    } catch (IOException e) {
      throw VarveException.retry("cannot remove " + folder + ": " + e, e);
    }
  }
}
