package io.varve.engine;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Rows;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.plan.Aggregation;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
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
  String toSql(Plan plan);

  /** Evaluates a plan once, for plans that read its rows several times. */
  Plan.Materialized materialize(Plan plan);

  /**
   * Materializes rows that come from Java.
   *
   * @param source puts each row into the sink that it is given, and does not use the session
   */
  Plan.Materialized load(List<Column> columns, Consumer<RowSink> source);

  void release(Plan.Materialized materialized);

  /**
   * What a Parquet file holds, from its footer. Only columns of nanoseconds are read, since they
   * are supported if microseconds hold their values.
   */
  ParquetFooter describe(Location file);

  /**
   * Writes a plan's rows as Parquet files, and returns them by group. If the plan has one more
   * column than there are fields, that is each row's group: a BIGINT that is never NULL and is not
   * written. Otherwise all rows are in group 0.
   *
   * <p>A sorted plan gives sorted row groups, though not always in their order. No rows make no
   * file. The files are not yet synced to disk.
   */
  Map<Long, List<WrittenFile>> write(Plan plan, List<ParquetField> fields, FileTarget target);

  /**
   * Writes a plan's rows, in order, as one local Parquet file. It returns false if this engine
   * cannot.
   */
  default boolean save(Plan plan, Location file) {
    return false;
  }

  /** Writes the columns under their own names, into one folder. */
  default List<WrittenFile> write(Plan plan, Location folder) {
    return write(plan, ParquetField.of(plan.columns()), FileTarget.in(folder, 1))
        .getOrDefault(0L, List.of());
  }

  /**
   * Writes a deletion vector for each data file that a plan names, into the folder of group 0. The
   * files are not yet synced to disk, and may be {@linkplain WrittenVector#pending pending}.
   *
   * @param positions two BIGINT columns: a data file's number, and the index of a row in it
   * @param masked by number, the rows that each vector masks besides; never modified
   */
  Map<Long, WrittenVector> writeVectors(
      Plan positions, List<RoaringBitmap> masked, FileTarget target);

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
    return plan instanceof Plan.Materialized materialized
        ? materialized.rows()
        : (Long) requireNonNull(only(plan.groupBy(List.of(), Aggregation.count("(rows)"))).get(0));
  }
}
