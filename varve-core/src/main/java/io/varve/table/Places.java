package io.varve.table;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where some of a table's rows are stored.
 *
 * @param rows has the columns {@link #NAMES}
 * @param count how many rows of the table they should come to
 */
public record Places(Plan rows, long count) {
  /** A data file's number. */
  static final Column FILE = new Column("(file number)", Type.BIGINT);

  /** The file, and the row's index in it. */
  public static final List<String> NAMES = List.of(FILE.name(), Plan.Scan.POSITION.name());

  static final Places NONE = new Places(Plan.empty(List.of(FILE, Plan.Scan.POSITION)), 0);

  /**
   * Each file that has some of the rows, with a new deletion vector that masks them too.
   *
   * @param files by their numbers
   * @param explain may say why the rows do not come to the count, before that is taken for a bug
   */
  Map<DataFile, DataFile> mask(
      TableFolder table,
      List<DataFile> files,
      Masks masks,
      Session session,
      NewFiles newFiles,
      Runnable explain) {
    if (count == 0) {
      return Map.of();
    }
    Map<DataFile, DataFile> masked = new HashMap<>();
    newFiles
        .writeVectors(session, rows.select(NAMES), files.stream().map(masks::of).toList())
        .forEach(
            (number, vector) -> {
              DataFile file = files.get(Math.toIntExact(number));
              if (vector.getCardinality() > file.maskedRows()) {
                masked.put(
                    file, file.maskedBy(vector, FileLocations.storedRows(table, file, session)));
              }
            });
    long found =
        masked.entrySet().stream()
            .mapToLong(file -> file.getValue().maskedRows() - file.getKey().maskedRows())
            .sum();
    if (found != count) {
      explain.run();
      throw VarveException.bug(
          "a change removes %s rows from %s, but %s rows match; nothing was written"
              .formatted(count, table.name(), found),
          null);
    }
    return masked;
  }
}
