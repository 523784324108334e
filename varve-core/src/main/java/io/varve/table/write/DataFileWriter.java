package io.varve.table.write;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.DataFile;
import io.varve.table.format.Metadata;
import io.varve.table.format.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes rows as a table's data files: under their stored names, each in its partition, and the
 * cold ones apart.
 */
record DataFileWriter(
    String table, Metadata metadata, StagedFiles newFiles, Session session, Layout layout) {
  private static final String NUMBER = "(partition)";

  /** Writing two groups at once is quicker, but DuckDB keeps much of both in memory. */
  private static final long MOST_GROUPED_ROWS = 150_000;

  /**
   * @param most how many rows there are at most. If they are many, hot and cold ones are read in
   *     turn
   */
  List<DataFile> write(Plan rows, long most) {
    List<String> keys = metadata.partitionColumns();
    if (keys.isEmpty()) {
      if (layout.coldUnless().isEmpty()) {
        return writeAll(rows);
      } else if (most <= MOST_GROUPED_ROWS) {
        return writeGroups(
            rows.extend(Expr.of(1).as(NUMBER)), rows.scope().names(), Map.of(1L, Partition.NONE));
      }
      Expr cold = layout.isCold(rows.scope());
      return Stream.of(cold.not(), cold)
          .flatMap(kind -> writeAll(rows.filter(kind)).stream())
          .toList();
    }
    Plan.Materialized once =
        rows instanceof Plan.Materialized materialized ? materialized : session.materialize(rows);
    List<DataFile> files = writePartitions(once, keys);
    if (!(rows instanceof Plan.Materialized)) {
      session.release(once);
    }
    return files;
  }

  /**
   * The engine sees partitions as numbers, so no value depends on how it writes a folder's name.
   */
  private List<DataFile> writePartitions(Plan rows, List<String> keys) {
    Plan distinct = Weighted.of(rows.select(keys)).consolidate().plan().select(keys);
    Plan.Materialized numbered =
        session.materialize(distinct.window(List.of(), List.of(), WindowCall.rowNumber(NUMBER)));
    List<String> storedKeys = fields(rows, keys).stream().map(ParquetField::name).toList();
    Map<Long, Partition> partitions = new HashMap<>();
    for (Row row : session.query(numbered).toList()) {
      partitions.put(
          (Long) requireNonNull(row.get(keys.size())), Partition.of(row, storedKeys, table));
    }

    List<String> data = rows.scope().names().stream().filter(name -> !keys.contains(name)).toList();
    Plan joined =
        rows.join(
            Plan.Join.Kind.INNER,
            numbered,
            (l, r) ->
                Expr.all(
                    keys.stream()
                        .map(key -> l.ref(key).identity().matches(r.ref(key).identity()))
                        .toList()));
    List<DataFile> files = writeGroups(joined, data, partitions);
    session.release(numbered);
    return files;
  }

  /**
   * A partition's number is that of its hot rows' group, and the negative that of its cold ones.
   */
  private List<DataFile> writeGroups(
      Plan numbered, List<String> data, Map<Long, Partition> partitions) {
    Expr number = numbered.ref(NUMBER);
    List<Named> outputs = new ArrayList<>(numbered.scope().named(data));
    outputs.add(new Expr.If(layout.isCold(numbered.scope()), number.negate(), number).as(NUMBER));
    Map<Long, Partition> groups = new HashMap<>(partitions);
    partitions.forEach((group, partition) -> groups.put(-group, partition));
    return newFiles.writeData(
        session, sorted(numbered).project(outputs), fields(numbered, data), groups);
  }

  private List<ParquetField> fields(Plan rows, List<String> names) {
    List<ParquetField> all = ColumnMapping.fields(metadata);
    return names.stream().map(name -> all.get(rows.ref(name).index())).toList();
  }

  private List<DataFile> writeAll(Plan rows) {
    return newFiles.writeData(
        session, sorted(rows), ColumnMapping.fields(metadata), Map.of(0L, Partition.NONE));
  }

  private Plan sorted(Plan rows) {
    return layout.sortBy().isEmpty() ? rows : rows.sortBy(layout.sortBy());
  }
}
