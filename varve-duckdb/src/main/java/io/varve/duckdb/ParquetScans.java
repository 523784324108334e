package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.engine.Renderer;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.storage.LocalPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells scans. */
final class ParquetScans {
  private static final String FILE = "[CAST(file_index AS BIGINT) + 1]";
  private static final int MOST_READ_APART = 16;
  private static final long HINTED_BYTES = 100_000;
  private static final long BYTES_PER_ROW = 16;

  private final PositionFilters positions;

  ParquetScans(PositionFilters positions) {
    this.positions = positions;
  }

  /** A path as a pattern that matches only itself. */
  static String path(Path file) {
    return Quoting.text(
        LocalPaths.require(file).toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
  }

  String spell(Plan.Scan scan) {
    List<ScanFile> picked = scan.files().stream().filter(ScanFile::only).toList();
    boolean apart = picked.size() <= MOST_READ_APART;
    return Stream.concat(
            picked.stream().filter(file -> apart).map(List::of),
            scan.files().stream()
                .filter(file -> !(apart && file.only()))
                .collect(Collectors.partitioningBy(ScanFile::isWhole))
                .values()
                .stream())
        .filter(files -> !files.isEmpty())
        .map(files -> select(scan, files))
        .collect(joining(" UNION ALL "));
  }

  /**
   * DuckDB takes files that are read with a given schema for one row, and so builds a join's hash
   * table from them however big they are. The added branch has no rows, but the planner counts its
   * range.
   */
  private static String withSize(String read, List<String> types, long bytes) {
    return bytes < HINTED_BYTES
        ? read
        : "(SELECT *, file_index, file_row_number FROM %s UNION ALL (SELECT %s FROM range(%s) LIMIT (SELECT 0)))"
            .formatted(
                read,
                Stream.concat(types.stream(), Stream.of("UBIGINT", "BIGINT"))
                    .map(type -> "CAST(NULL AS " + type + ")")
                    .collect(joining(", ")),
                bytes / BYTES_PER_ROW);
  }

  private String select(Plan.Scan scan, List<ScanFile> files) {
    List<String> outputs = new ArrayList<>();
    List<String> types = new ArrayList<>();
    StringJoiner schema = new StringJoiner(", ", ", schema = MAP {", "}").setEmptyValue("");
    boolean byId = scan.fields().stream().allMatch(field -> field.id().isPresent());
    for (int i = 0; i < scan.stored().size(); i++) {
      String name = Renderer.column(i);
      ParquetField field = scan.fields().get(i);
      Type type = scan.stored().get(i).type();
      Type stored = field.column(type).type();
      schema.add(
          "%s: {name: '%s', type: %s, default_value: NULL}"
              .formatted(
                  byId ? field.id().getAsInt() : Quoting.text(field.name()),
                  name,
                  Quoting.text(DuckDbTypes.spell(stored))));
      types.add(DuckDbTypes.spell(stored));
      outputs.add(FieldNames.change("f." + name, stored, type));
    }
    for (int i = 0; i < scan.constants().size(); i++) {
      int position = i;
      outputs.add(
          perFile(
              files.stream()
                  .map(file -> file.constants().get(position))
                  .map(c -> Literals.spell(c.value(), c.type()))
                  .toList()));
    }
    if (scan.positions()) {
      outputs.add("file_row_number");
    }
    String paths = files.stream().map(file -> path(file.path())).collect(joining(", ", "[", "]"));
    long bytes = bytes(files);
    return "SELECT %s FROM %s f%s"
        .formatted(
            Renderer.outputs(outputs),
            withSize(
                "read_parquet(" + paths + ", hive_partitioning = false" + schema + ")",
                types,
                types.isEmpty() ? 0 : bytes),
            files.get(0).isWhole() ? "" : " WHERE " + positions.spell(files, bytes));
  }

  private static long bytes(List<ScanFile> files) {
    return files.stream()
        .mapToLong(file -> LocalPaths.require(file.path()).toFile().length())
        .sum();
  }

  /** Of one value for each file that is read, that of the row's own. */
  static String perFile(List<String> values) {
    return Set.copyOf(values).size() == 1
        ? values.get(0)
        : "[" + String.join(", ", values) + "]" + FILE;
  }
}
