package io.varve.plan;

import io.varve.Location;
import java.util.List;
import java.util.OptionalLong;
import org.roaringbitmap.RoaringBitmap;

/**
 * One Parquet file of a {@link Plan.Scan}.
 *
 * @param bytes its size, where a log or a listing has given it
 * @param constants a value for each of the scan's constant columns
 * @param positions row indexes, counted from 0; never modified
 * @param only whether just those rows are read, rather than all the others
 */
public record ScanFile(
    Location path,
    OptionalLong bytes,
    List<Expr.Literal> constants,
    RoaringBitmap positions,
    boolean only) {
  public ScanFile {
    constants = List.copyOf(constants);
  }

  /** A file whose size is not known. */
  public ScanFile(
      Location path, List<Expr.Literal> constants, RoaringBitmap positions, boolean only) {
    this(path, OptionalLong.empty(), constants, positions, only);
  }

  /** Every row of a file. */
  public static ScanFile whole(Location path) {
    return new ScanFile(path, List.of(), new RoaringBitmap(), false);
  }

  public boolean isWhole() {
    return !only && positions.isEmpty();
  }
}
