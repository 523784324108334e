package io.varve.table;

import io.varve.plan.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** A Z-set of files, each with its deletion vector. A file may be listed more than once. */
record FileChange(List<DataFile> added, List<DataFile> removed) {
  FileChange negate() {
    return new FileChange(/* added= */ removed, /* removed= */ added);
  }

  /** Without the files that are both added and removed. */
  FileChange consolidate() {
    return new FileChange(minus(added, removed), minus(removed, added));
  }

  private static List<DataFile> minus(List<DataFile> files, List<DataFile> others) {
    Map<String, Integer> owed = new HashMap<>();
    others.forEach(file -> owed.merge(file.id(), 1, Integer::sum));
    List<DataFile> left = new ArrayList<>();
    for (DataFile file : files) {
      if (owed.merge(file.id(), -1, Integer::sum) < 0) {
        left.add(file);
      }
    }
    return left;
  }

  /** The added files, and then the removed ones. */
  List<DataFile> all() {
    return Stream.concat(added.stream(), removed.stream()).toList();
  }

  /**
   * The rows, each slice labelled with its weight. {@code (F − new) − (F − old) = (old − new) −
   * (new − old)}: a file on both sides gives just the rows whose mask differs.
   */
  List<Slice> slices(Masks masks) {
    Map<String, Deque<DataFile>> unpaired = new LinkedHashMap<>();
    removed.forEach(
        file -> unpaired.computeIfAbsent(file.uri(), uri -> new ArrayDeque<>()).add(file));
    List<Slice> slices = new ArrayList<>();
    for (DataFile file : added) {
      DataFile old = unpaired.getOrDefault(file.uri(), new ArrayDeque<>()).poll();
      if (old == null) {
        slices.add(Slice.allBut(file, masks.of(file), Expr.of(1)));
      } else {
        slices.add(
            Slice.just(old, RoaringBitmap.andNot(masks.of(file), masks.of(old)), Expr.of(-1)));
        slices.add(
            Slice.just(file, RoaringBitmap.andNot(masks.of(old), masks.of(file)), Expr.of(1)));
      }
    }
    unpaired.values().stream()
        .flatMap(Deque::stream)
        .forEach(file -> slices.add(Slice.allBut(file, masks.of(file), Expr.of(-1))));
    return slices.stream().filter(slice -> !slice.only() || !slice.positions().isEmpty()).toList();
  }
}
