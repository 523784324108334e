package io.varve.duckdb;

import io.varve.Column;
import io.varve.engine.ParquetFooter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes Parquet files. */
final class ParquetFooters {
  private static final Set<String> NANOSECONDS = Set.of("TIMESTAMP_NS", "TIMESTAMPTZ_NS");

  private ParquetFooters() {}

  static ParquetFooter read(DuckDbSession session, Path file) {
    String from = " FROM read_parquet(" + ParquetScans.path(file) + ", hive_partitioning = false)";
    List<String> types = session.fetch("DESCRIBE SELECT *" + from, row -> row.getString(2));
    List<String> names = names(session, file);
    List<Column> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String type = types.get(i);
      if (NANOSECONDS.contains(type)
          && count(session, from + " WHERE epoch_ns(#" + (i + 1) + ") % 1000 <> 0") > 0) {
        unsupported.put(name, "a timestamp finer than a microsecond");
      } else if (!type.equals("\"NULL\"")) {
        DuckDbTypes.parse(type)
            .ifPresentOrElse(
                parsed -> columns.add(new Column(name, parsed)), () -> unsupported.put(name, type));
      }
    }
    return new ParquetFooter(count(session, from), names, columns, unsupported);
  }

  /** DESCRIBE makes up a name for the second of {@code id} and {@code ID}, which no scan finds. */
  private static List<String> names(DuckDbSession session, Path file) {
    var elements =
        session.fetch(
            "SELECT name, num_children FROM parquet_schema("
                + ParquetScans.path(file)
                + ") ORDER BY column_id",
            row -> Map.entry(row.getString(1), row.getInt(2)));
    List<String> names = new ArrayList<>();
    int nested = 0;
    for (var element : elements.subList(1, elements.size())) {
      if (nested == 0) {
        names.add(element.getKey());
      } else {
        nested--;
      }
      nested += element.getValue();
    }
    return names;
  }

  private static long count(DuckDbSession session, String from) {
    return session.fetch("SELECT count(*)" + from, row -> row.getLong(1)).get(0);
  }
}
