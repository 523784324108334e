package io.varve.table;

import io.varve.plan.Expr;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows of a data file.
 *
 * @param only whether they are those at the positions, rather than all the others
 * @param labels a value for each column that the reader adds
 */
record Slice(DataFile file, RoaringBitmap positions, boolean only, List<Expr.Literal> labels) {
  static Slice allBut(DataFile file, RoaringBitmap masked, Expr.Literal... labels) {
    return new Slice(file, masked, false, List.of(labels));
  }

  static Slice just(DataFile file, RoaringBitmap positions, Expr.Literal... labels) {
    return new Slice(file, positions, true, List.of(labels));
  }
}
