package io.varve.table.scan;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Plan;
import java.util.List;

/**
 * The positions of some of a table's rows in its data files.
 *
 * @param rows has the columns {@link #NAMES}
 * @param count how many rows of the table they should come to
 */
public record RowPositions(Plan rows, long count) {
  /** A data file's number. */
  public static final Column FILE = new Column("(file number)", Type.BIGINT);

  /** The file, and the row's index in it. */
  public static final List<String> NAMES = List.of(FILE.name(), Plan.Scan.POSITION.name());

  public static final RowPositions NONE =
      new RowPositions(Plan.empty(List.of(FILE, Plan.Scan.POSITION)), 0);
}
