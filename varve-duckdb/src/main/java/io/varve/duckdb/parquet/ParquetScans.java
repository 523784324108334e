package io.varve.duckdb.parquet;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.duckdb.syntax.DuckDbTypes;
import io.varve.duckdb.syntax.Literals;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.render.Renderer;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Writes the SQL of scans. */
public final class ParquetScans {
  private static final String FILE = "[CAST(file_index AS BIGINT) + 1]";
  private static final int MOST_READ_APART = 16;
  private static final long HINTED_BYTES = 100_000;
  private static final long BYTES_PER_ROW = 16;

  private final PositionFilters positions;
  private final FileNames names;
  private final UnaryOperator<Plan.Scan> local;
  private final FileProjections readings = new FileProjections();

  /**
   * @param local gives a scan local copies of its files
   */
  public ParquetScans(PositionFilters positions, FileNames names, UnaryOperator<Plan.Scan> local) {
    this.local = local;
    this.positions = positions;
    this.names = names;
  }

  public String toSql(Plan.Scan anywhere) {
    Plan.Scan scan = local.apply(anywhere);
    StringJoiner union = new StringJoiner(" UNION ALL ");
    readings
        .of(scan)
        .forEach(
            (reading, alike) ->
                groups(alike).forEach(files -> union.add(select(scan, reading, files))));
    return union.toString();
  }

  /**
   * The files that are read together. A few that give only listed rows are each read alone, where
   * the range of those rows spares row groups.
   */
  private static List<List<ScanFile>> groups(List<ScanFile> files) {
    boolean apart = files.stream().filter(ScanFile::only).count() <= MOST_READ_APART;
    List<List<ScanFile>> groups = new ArrayList<>();
    List<ScanFile> masked = new ArrayList<>();
    List<ScanFile> whole = new ArrayList<>();
    for (ScanFile file : files) {
      if (apart && file.only()) {
        groups.add(List.of(file));
      } else if (file.isWhole()) {
        whole.add(file);
      } else {
        masked.add(file);
      }
    }
    groups.add(masked);
    groups.add(whole);
    groups.removeIf(List::isEmpty);
    return groups;
  }

  /**
   * DuckDB takes files that are read with a given schema for one row, and so builds a join's hash
   * table from them however big they are. The added branch has no rows, but the planner counts its
   * range.
   */
  private static String withSize(String read, int columns, long bytes, boolean locatesRows) {
    return bytes < HINTED_BYTES
        ? read
        : "(SELECT *%s FROM %s UNION ALL (SELECT %s FROM range(%s) LIMIT (SELECT 0)))"
            .formatted(
                locatesRows ? ", file_index, file_row_number" : "",
                read,
                String.join(", ", Collections.nCopies(columns + (locatesRows ? 2 : 0), "NULL")),
                bytes / BYTES_PER_ROW);
  }

  private String select(Plan.Scan scan, FileProjection reading, List<ScanFile> files) {
    List<String> outputs = new ArrayList<>(reading.values());
    for (int i = 0; i < scan.constants().size(); i++) {
      int position = i;
      outputs.add(
          perFile(
              files.stream()
                  .map(file -> file.constants().get(position))
                  .map(c -> Literals.toSql(c.value(), c.type()))
                  .toList()));
    }
    if (scan.positions()) {
      outputs.add("file_row_number");
    }
    long bytes = bytes(files);
    return "SELECT %s FROM %s f%s"
        .formatted(
            Renderer.outputs(
                outputs,
                "f",
                locatesRows(scan, files) && bytes >= HINTED_BYTES ? 0 : reading.values().size()),
            read(scan, reading, files, bytes),
            files.get(0).isWhole() ? "" : " WHERE " + positions.toSql(files, bytes));
  }

  /** The stored columns as {@code c0, c1, …}, with DuckDB's file_index and file_row_number. */
  private String read(Plan.Scan scan, FileProjection reading, List<ScanFile> files, long bytes) {
    List<String> types = new ArrayList<>();
    StringJoiner schema = new StringJoiner(", ", ", schema = MAP {", "}").setEmptyValue("");
    for (Column column : reading.columns()) {
      String type = DuckDbTypes.toSql(column.type());
      schema.add(schemaEntry(Quoting.text(column.name()), types.size(), type));
      types.add(type);
    }
    if (types.isEmpty() && locatesRows(scan, files)) {
      // Without a schema, a file's own column named file_row_number would be taken for DuckDB's.
      schema.add(schemaEntry("'(none)'", 0, "BOOLEAN"));
      types.add("BOOLEAN");
    }
    String paths =
        files.stream().map(file -> names.pattern(file.path())).collect(joining(", ", "[", "]"));
    String read = "read_parquet(" + paths + ", hive_partitioning = false" + schema + ")";
    return types.isEmpty() ? read : withSize(read, types.size(), bytes, locatesRows(scan, files));
  }

  private static String schemaEntry(String key, int position, String type) {
    return "%s: {name: '%s', type: %s, default_value: NULL}"
        .formatted(key, Renderer.column(position), Quoting.text(type));
  }

  /** Whether it matters which file a row is in, or where. */
  private static boolean locatesRows(Plan.Scan scan, List<ScanFile> files) {
    return scan.positions()
        || !files.get(0).isWhole()
        || files.stream().map(ScanFile::constants).distinct().count() > 1;
  }

  private static long bytes(List<ScanFile> files) {
    return files.stream()
        .mapToLong(
            file ->
                file.bytes()
                    .orElseGet(
                        () ->
                            Storage.of(file.path())
                                .lookUp(file.path())
                                .map(FileInfo::bytes)
                                .orElse(0L)))
        .sum();
  }

  /** Of one value for each file that is read, that of the row's own. */
  static String perFile(List<String> values) {
    return Set.copyOf(values).size() == 1
        ? values.get(0)
        : "[" + String.join(", ", values) + "]" + FILE;
  }
}
