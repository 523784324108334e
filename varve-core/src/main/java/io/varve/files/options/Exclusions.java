package io.varve.files.options;

import static java.util.stream.Collectors.joining;

import io.varve.Location;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;

/** The user's {@code exclude}: globs of the names of files and folders to skip. */
public final class Exclusions {
  /** Between the globs in the option's one stored value. No name that people use has it. */
  private static final String SEPARATOR = "\n";

  public static final Exclusions NONE = new Exclusions(List.of());

  private final List<String> globs;
  private final List<PathMatcher> matchers;

  /**
   * Compiles the globs.
   *
   * @throws IllegalArgumentException if one is malformed
   */
  public Exclusions(List<String> globs) {
    this.globs = globs;
    matchers =
        globs.stream()
            .map(
                glob ->
                    FileSystems.getDefault().getPathMatcher("glob:" + glob.replaceFirst("/$", "")))
            .toList();
  }

  /** Two values of the option as one. */
  public static String joined(String first, String second) {
    return first + SEPARATOR + second;
  }

  /** The same without repetitions, and without what came before an empty value, which clears it. */
  public static String tidied(String value) {
    List<String> globs = List.of(value.split(SEPARATOR, -1));
    return globs.stream().skip(globs.lastIndexOf("") + 1L).distinct().collect(joining(SEPARATOR));
  }

  /**
   * The glob that names a file by its path below the given folder, so that it fits no later
   * delivery.
   */
  public static String globOf(ListedFile file) {
    return globOf(file, file.top() + 1);
  }

  /** The same from the given folder on, for a file whose name others below that folder may have. */
  public static String longGlobOf(ListedFile file) {
    return globOf(file, file.top());
  }

  private static String globOf(ListedFile file, int first) {
    List<String> names = file.names();
    return String.join("/", names.subList(Math.min(first, names.size() - 1), names.size()))
        .replaceAll("[*?\\[\\]{}\\\\']", "?");
  }

  /** Whether a glob matches the name, or with its slashes the end of the path. */
  public boolean exclude(Location path) {
    List<String> names = globs.isEmpty() ? List.of() : path.names();
    for (int first = names.size() - 1; first >= 0; first--) {
      String end = String.join("/", names.subList(first, names.size()));
      if (globs.contains(end) || matchers.stream().anyMatch(glob -> glob.matches(Path.of(end)))) {
        return true;
      }
    }
    return false;
  }
}
