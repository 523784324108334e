package io.varve.history.definition;

import io.varve.Location;
import io.varve.Time;
import io.varve.VarveException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Options for this run only: paths, {@code --as-of}, {@code --skip}, {@code --accept}, {@code
 * --expect} and {@code --replace}.
 *
 * @param through the last version of the source to admit
 */
public record RunOptions(
    List<Location> paths,
    boolean once,
    @Nullable Time asOf,
    Set<Time> skipped,
    Set<Time> accepted,
    Set<Time> expected,
    boolean replace,
    @Nullable String through) {
  public static final RunOptions USUAL =
      new RunOptions(List.of(), false, null, Set.of(), Set.of(), Set.of(), false, null);

  public RunOptions {
    paths = paths.stream().distinct().toList();
    if (asOf != null && paths.size() != 1) {
      throw VarveException.usage(
          "--as-of dates one file, and " + paths.size() + " were given",
          "run track once for each file");
    }
    for (Time time : skipped) {
      if (accepted.contains(time)) {
        throw VarveException.usage(
            time + " is both skipped and accepted", "leave out --skip or --accept");
      }
    }
  }

  /**
   * The paths that later runs look at again. A file that was dated with {@code --as-of} is not
   * among them.
   */
  public List<Location> lasting() {
    return asOf == null && !once ? paths : List.of();
  }
}
