package io.varve.engine;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.plan.Aggregation;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.roaringbitmap.RoaringBitmap;

/**
 * One run's use of an engine, by one thread. Closing it releases everything that it holds. Failures
 * are {@link io.varve.VarveException}s.
 */
public interface Session extends AutoCloseable {
  /** Streams a plan's rows. Close them before the session does anything else. */
  Rows query(Plan plan);

  /** The SQL that would be run for a plan. */
  String spell(Plan plan);

  /** Evaluates a plan once, for plans that read its rows several times. */
  Plan.Held hold(Plan plan);

  /**
   * Holds rows that come from Java.
   *
   * @param source puts each row into the sink that it is given, and does not use the session
   */
  Plan.Held load(List<Column> columns, Consumer<RowSink> source);

  void release(Plan.Held held);

  /**
   * What a Parquet file holds, from its footer. Only columns of nanoseconds are read, since they
   * are supported if microseconds hold their values.
   */
  ParquetFooter describe(Path file);

  /**
   * Writes a plan's rows as Parquet files with new, unique names. A sorted plan gives sorted row
   * groups, though not always in their order. No rows make no file. The files are not yet synced to
   * disk.
   */
  default List<WrittenFile> write(Plan plan, Path folder, List<ParquetField> fields) {
    return writeGroups(plan, 1, folder, fields).getOrDefault(0L, List.of());
  }

  /** Writes the columns under their own names. */
  default List<WrittenFile> write(Plan plan, Path folder) {
    return write(plan, folder, ParquetField.of(plan.columns()));
  }

  /**
   * As {@link #write}, with files of their own for each value of the last column: a BIGINT that is
   * never NULL, has no field and is not written. Without that column, all rows are in group 0. The
   * files may lie in subfolders.
   *
   * @param groups how many values that column has at most
   */
  Map<Long, List<WrittenFile>> writeGroups(
      Plan plan, int groups, Path folder, List<ParquetField> fields);

  /**
   * Writes a deletion vector for each data file that a plan names, into files with new, unique
   * names. They are not yet synced to disk.
   *
   * @param positions two BIGINT columns: a data file's number, and the index of a row in it
   * @param masked by number, the rows that each vector masks besides; never modified
   */
  Map<Long, WrittenVector> writeVectors(Plan positions, List<RoaringBitmap> masked, Path folder);

  @Override
  void close();

  /** The one row of an aggregate without keys. */
  default Row only(Plan plan) {
    return query(plan).toList().get(0);
  }

  default long count(Plan plan) {
    if (Plans.isEmpty(plan)) {
      return 0;
    }
    return plan instanceof Plan.Held held
        ? held.rows()
        : (Long) requireNonNull(only(plan.groupBy(List.of(), Aggregation.count("(rows)"))).get(0));
  }
}
