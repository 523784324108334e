package io.varve.table.scan;

import io.varve.plan.Expr;
import io.varve.table.format.DataFile;
import io.varve.table.format.FileChange;
import io.varve.table.log.DeletionVectors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows of a data file.
 *
 * @param only whether they are those at the positions, rather than all the others
 * @param labels a value for each column that the reader adds
 */
public record FileSlice(
    DataFile file, RoaringBitmap positions, boolean only, List<Expr.Literal> labels) {
  public static FileSlice allBut(DataFile file, RoaringBitmap masked, Expr.Literal... labels) {
    return new FileSlice(file, masked, false, List.of(labels));
  }

  static FileSlice just(DataFile file, RoaringBitmap positions, Expr.Literal... labels) {
    return new FileSlice(file, positions, true, List.of(labels));
  }

  /**
   * The rows of a change of files, each slice labelled with its weight. {@code (F − new) − (F −
   * old) = (old − new) − (new − old)}: a file on both sides gives just the rows whose mask differs.
   */
  public static List<FileSlice> of(FileChange change, DeletionVectors masks) {
    Map<String, Deque<DataFile>> unpaired = new LinkedHashMap<>();
    change
        .removed()
        .forEach(file -> unpaired.computeIfAbsent(file.uri(), uri -> new ArrayDeque<>()).add(file));
    List<FileSlice> slices = new ArrayList<>();
    for (DataFile file : change.added()) {
      DataFile old = unpaired.getOrDefault(file.uri(), new ArrayDeque<>()).poll();
      if (old == null) {
        slices.add(FileSlice.allBut(file, masks.of(file), Expr.of(1)));
      } else {
        slices.add(
            FileSlice.just(old, RoaringBitmap.andNot(masks.of(file), masks.of(old)), Expr.of(-1)));
        slices.add(
            FileSlice.just(file, RoaringBitmap.andNot(masks.of(old), masks.of(file)), Expr.of(1)));
      }
    }
    unpaired.values().stream()
        .flatMap(Deque::stream)
        .forEach(file -> slices.add(FileSlice.allBut(file, masks.of(file), Expr.of(-1))));
    return slices.stream().filter(slice -> !slice.only() || !slice.positions().isEmpty()).toList();
  }
}
