package io.varve.table.log;

import io.varve.engine.parquet.VectorFile;
import io.varve.table.format.DataFile;
import io.varve.table.format.DeletionVector;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.RoaringBitmap;

/** The masked rows of a table's files. Each deletion vector is read once. */
public final class DeletionVectors {
  private final TableFolder table;
  private final Map<String, RoaringBitmap> known = new ConcurrentHashMap<>();

  private final Map<String, VectorFile> pending = new ConcurrentHashMap<>();

  public DeletionVectors(TableFolder table) {
    this.table = table;
  }

  /** Row indexes, which the caller must not modify. */
  public RoaringBitmap of(DataFile file) {
    return file.vector()
        .map(
            v ->
                known.computeIfAbsent(
                    v.uniqueId(),
                    id ->
                        DeletionVectorReader.read(table, v, Optional.ofNullable(pending.get(id)))))
        .orElseGet(RoaringBitmap::new);
  }

  /** Takes the content of a vector's file, which has not been put yet. */
  public void expect(DeletionVector vector, VectorFile file) {
    pending.put(vector.uniqueId(), file);
  }
}
