package io.varve.files.listing;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A path with wildcards. Each stands within one name, except for {@code **}, which stands for any
 * number of folders.
 */
record Glob(Location path) {
  private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]|\\{.+}");

  static boolean isIn(Location path) {
    return path.names().stream().anyMatch(WILDCARD.asPredicate());
  }

  /** The deepest folder that is named as it is. */
  Location folder() {
    return isIn(path) && !Storage.isFolder(path) ? new Glob(path.parent()).folder() : path;
  }

  /** The files and folders that match, listing only the folders that could have one. */
  List<FileInfo> matches(Predicate<FileInfo> visible) throws IOException {
    Map<Location, FileInfo> found = new TreeMap<>();
    collect(
        folder(),
        path.names().subList(folder().names().size(), path.names().size()),
        visible,
        found);
    return List.copyOf(found.values());
  }

  private void collect(
      Location folder,
      List<String> globs,
      Predicate<FileInfo> visible,
      Map<Location, FileInfo> found)
      throws IOException {
    List<String> rest = globs.subList(1, globs.size());
    boolean anyDepth = globs.get(0).equals("**") && !rest.isEmpty();
    if (anyDepth) {
      collect(folder, rest, visible, found);
    }
    PathMatcher matcher = matcher(globs.get(0));
    List<FileInfo> files = Storage.of(folder).list(folder);
    for (FileInfo file : FileListing.isDeltaTable(files) ? List.<FileInfo>of() : files) {
      if (!visible.test(file) || !matcher.matches(Path.of(file.name()))) {
        continue;
      }
      if (rest.isEmpty()) {
        found.put(file.location(), file);
      } else if (file.isFolder() && !(anyDepth && file.isLink())) {
        collect(file.location(), anyDepth ? globs : rest, visible, found);
      }
    }
  }

  private PathMatcher matcher(String glob) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (IllegalArgumentException e) {
      throw VarveException.usage(
          path + " is neither a file nor a glob", "check its brackets and braces");
    }
  }
}
