package io.varve.table.write;

import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.table.format.DataFile;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.TableFolder;
import io.varve.table.scan.FileLocations;
import io.varve.table.scan.RowPositions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Masks rows at known positions, by writing new deletion vectors for their files. */
record DeletionVectorWriter(
    TableFolder table, DeletionVectors masks, Session session, StagedFiles newFiles) {
  /**
   * Each file that has some of the rows, with a new deletion vector that masks them too.
   *
   * @param files by their numbers
   * @param explain may say why the rows do not come to the count, before that is taken for a bug
   */
  Map<DataFile, DataFile> mask(RowPositions places, List<DataFile> files, Runnable explain) {
    if (places.count() == 0) {
      return Map.of();
    }
    Map<DataFile, DataFile> masked = new HashMap<>();
    newFiles
        .writeVectors(session, places.rows().select(RowPositions.NAMES), files, masks)
        .forEach(
            (number, vector) -> {
              DataFile file = files.get(Math.toIntExact(number));
              if (vector.cardinality() > file.maskedRows()) {
                masked.put(
                    file, file.maskedBy(vector, FileLocations.storedRows(table, file, session)));
              }
            });
    long found =
        masked.entrySet().stream()
            .mapToLong(file -> file.getValue().maskedRows() - file.getKey().maskedRows())
            .sum();
    if (found != places.count()) {
      explain.run();
      throw VarveException.bug(
          "a change removes %s rows from %s, but %s rows match; nothing was written"
              .formatted(places.count(), table.name(), found),
          null);
    }
    return masked;
  }
}
