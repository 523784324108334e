package io.varve.table;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes rows as a table's data files: under their stored names, and each in its partition. */
record RowFiles(String table, Metadata metadata, NewFiles newFiles, Session session) {
  private static final String NUMBER = "(partition)";

  List<DataFile> write(Plan rows, List<String> sortBy) {
    List<String> keys = metadata.partitionColumns();
    if (keys.isEmpty()) {
      List<ParquetField> fields = ColumnMapping.fields(metadata);
      return newFiles.placeData(
          session.write(sorted(rows, sortBy), newFiles.staging(), fields), Partition.NONE);
    }
    Plan.Held once = rows instanceof Plan.Held held ? held : session.hold(rows);
    List<DataFile> files = writePartitions(once, keys, sortBy);
    if (!(rows instanceof Plan.Held)) {
      session.release(once);
    }
    return files;
  }

  /**
   * The engine sees partitions as numbers, so no value depends on how it spells a folder's name.
   */
  private List<DataFile> writePartitions(Plan rows, List<String> keys, List<String> sortBy) {
    Plan distinct = Weighted.of(rows.select(keys)).consolidate().plan().select(keys);
    Plan.Held numbered =
        session.hold(distinct.window(List.of(), List.of(), WindowCall.rowNumber(NUMBER)));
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
    Plan grouped =
        sorted(joined, sortBy).select(Stream.concat(data.stream(), Stream.of(NUMBER)).toList());
    List<DataFile> files = new ArrayList<>();
    session
        .writeGroups(grouped, newFiles.staging(), fields(rows, data))
        .forEach(
            (number, group) ->
                files.addAll(newFiles.placeData(group, requireNonNull(partitions.get(number)))));
    session.release(numbered);
    return files;
  }

  private List<ParquetField> fields(Plan rows, List<String> names) {
    List<ParquetField> all = ColumnMapping.fields(metadata);
    return names.stream().map(name -> all.get(rows.ref(name).index())).toList();
  }

  private static Plan sorted(Plan rows, List<String> sortBy) {
    return sortBy.isEmpty() ? rows : rows.sortBy(sortBy);
  }
}
