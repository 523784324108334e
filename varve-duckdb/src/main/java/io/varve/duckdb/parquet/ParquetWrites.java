package io.varve.duckdb.parquet;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.duckdb.syntax.DuckDbTypes;
import io.varve.duckdb.syntax.FieldNames;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.render.Renderer;
import io.varve.plan.ParquetField;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.commons.io.function.IOBiConsumer;

/** Writes the rows of a query as Parquet files. */
public final class ParquetWrites {
  private static final String FILE_SIZE = "128MB";
  private static final String GROUP = "(group)";

  private ParquetWrites() {}

  /**
   * The files by group. If the query has one more column than there are fields, that is the number
   * of each row's group; otherwise all rows are in group 0.
   *
   * @param folder the scratch folder, from which the files are uploaded
   * @param alias the absolute path by which DuckDB is to reach the folder
   */
  public static Map<Long, List<WrittenFile>> write(
      Queries session,
      String query,
      List<Column> columns,
      List<ParquetField> fields,
      FileTarget target,
      Path folder,
      Path alias,
      IOBiConsumer<Location, Path> onUpload)
      throws IOException {
    List<Column> stored = ParquetField.columns(fields, columns);
    boolean grouped = columns.size() > fields.size();
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < stored.size(); i++) {
      Type type = columns.get(i).type();
      String value = "CAST(%s AS %s)".formatted(Renderer.column(i), DuckDbTypes.toSql(type));
      list.add(
          FieldNames.change(value, type, stored.get(i).type())
              + " AS "
              + Quoting.name(stored.get(i).name()));
    }
    if (grouped) {
      list.add(Renderer.column(stored.size()) + " AS " + Quoting.name(GROUP));
    }
    String sql =
        "COPY (SELECT %s FROM (%s)) TO %s (FORMAT parquet, FILE_SIZE_BYTES '%s', FILENAME_PATTERN 'part-{uuid}', APPEND, RETURN_STATS%s%s)"
            .formatted(
                list,
                query,
                Quoting.text(alias.toString()),
                FILE_SIZE,
                grouped ? ", PARTITION_BY (" + Quoting.name(GROUP) + ")" : "",
                fields.stream().anyMatch(f -> f.id().isPresent())
                    ? ", FIELD_IDS {" + ids(fields) + "}"
                    : "");
    Map<Long, List<WrittenFile>> groups = new TreeMap<>();
    for (var written :
        session.fetch(
            sql, row -> Map.entry(grouped ? group(row) : 0L, CopyStatistics.read(row, stored)))) {
      WrittenFile file = written.getValue();
      if (file.rows() > 0) {
        Path finished = folder.resolve(alias.relativize(file.path().toPath()));
        Location uploaded = target.upload(written.getKey(), finished);
        onUpload.accept(uploaded, finished);
        groups
            .computeIfAbsent(written.getKey(), group -> new ArrayList<>())
            .add(new WrittenFile(uploaded, file.bytes(), file.rows(), file.statistics()));
      }
    }
    return groups;
  }

  private static long group(ResultSet row) throws SQLException {
    Map<?, ?> keys = (Map<?, ?>) row.getObject("partition_keys");
    return Long.parseLong(String.valueOf(keys.values().iterator().next()));
  }

  private static String ids(List<ParquetField> fields) {
    StringJoiner entries = new StringJoiner(", ");
    for (ParquetField field : fields) {
      StringJoiner inner = new StringJoiner(", ");
      field.id().ifPresent(id -> inner.add("__duckdb_field_id: " + id));
      String parts = ids(field.parts());
      if (!parts.isEmpty()) {
        inner.add(parts);
      }
      if (inner.length() > 0) {
        entries.add(Quoting.text(field.name()) + ": {" + inner + "}");
      }
    }
    return entries.toString();
  }
}
