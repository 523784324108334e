package io.varve.plan;

import java.nio.file.Path;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * One Parquet file of a {@link Plan.Scan}.
 *
 * @param constants a value for each of the scan's constant columns
 * @param positions row indexes, counted from 0; never modified
 * @param only whether just those rows are read, rather than all the others
 */
public record ScanFile(
    Path path, List<Expr.Literal> constants, RoaringBitmap positions, boolean only) {
  public ScanFile {
    constants = List.copyOf(constants);
  }

  /** Every row of a file. */
  public static ScanFile whole(Path path) {
    return new ScanFile(path, List.of(), new RoaringBitmap(), false);
  }

  public boolean isWhole() {
    return !only && positions.isEmpty();
  }
}
