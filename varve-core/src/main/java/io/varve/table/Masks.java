package io.varve.table;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.RoaringBitmap;

/** The masked rows of a table's files. Each deletion vector is read once. */
final class Masks {
  private final TableFolder table;
  private final Map<String, RoaringBitmap> known = new ConcurrentHashMap<>();

  Masks(TableFolder table) {
    this.table = table;
  }

  /** Row indexes, which the caller must not modify. */
  RoaringBitmap of(DataFile file) {
    return file.vector()
        .map(v -> known.computeIfAbsent(v.getUniqueId(), id -> VectorReader.read(table, v)))
        .orElseGet(RoaringBitmap::new);
  }
}
