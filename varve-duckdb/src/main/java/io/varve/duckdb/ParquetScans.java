package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Location;
import io.varve.Type;
import io.varve.engine.Renderer;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Spells scans. Rows are masked by looking their position up in a bit string, which needs no join.
 */
final class ParquetScans {
  private static final String FILE = "[CAST(file_index AS BIGINT) + 1]";
  private static final int MOST_READ_APART = 16;
  private static final long HINTED_BYTES = 100_000;
  private static final long BYTES_PER_ROW = 16;

  private final Function<byte[], String> bind;
  private final Map<Mask, String> bound = new HashMap<>();

  /** Takes a function that keeps bytes in the session, and returns the SQL that reads them. */
  ParquetScans(Function<byte[], String> bind) {
    this.bind = bind;
  }

  /** A path as a pattern that matches only itself. */
  static String path(Path file) {
    return Quoting.text(
        Location.requireLocal(file).toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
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
        .collect(joining(" UNION ALL ", "", sizeHint(scan)));
  }

  /**
   * DuckDB takes files that are read with a given schema for one row, and so builds a join's hash
   * table from them however big they are. This branch has no rows, but the planner counts its
   * range.
   */
  private static String sizeHint(Plan.Scan scan) {
    long bytes =
        scan.files().stream()
            .mapToLong(file -> Location.requireLocal(file.path()).toFile().length())
            .sum();
    if (bytes < HINTED_BYTES) {
      return "";
    }
    List<String> nulls = scan.columns().stream().map(c -> Literals.spell(null, c.type())).toList();
    return " UNION ALL (SELECT %s FROM range(%s) LIMIT (SELECT 0))"
        .formatted(Renderer.outputs(nulls), bytes / BYTES_PER_ROW);
  }

  private String select(Plan.Scan scan, List<ScanFile> files) {
    List<String> outputs = new ArrayList<>();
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
      outputs.add(FieldNames.change("f." + name, stored, type));
    }
    for (int i = 0; i < scan.constants().size(); i++) {
      int position = i;
      outputs.add(
          perFile(
              files,
              file -> file.constants().get(position),
              c -> Literals.spell(c.value(), c.type())));
    }
    if (scan.positions()) {
      outputs.add("file_row_number");
    }
    String paths = files.stream().map(file -> path(file.path())).collect(joining(", ", "[", "]"));
    return "SELECT %s FROM read_parquet(%s, hive_partitioning = false%s) f%s"
        .formatted(
            Renderer.outputs(outputs), paths, schema, files.get(0).isWhole() ? "" : where(files));
  }

  private String where(List<ScanFile> files) {
    String bits =
        perFile(
            files,
            Mask::of,
            mask ->
                bound.computeIfAbsent(mask, m -> "CAST(" + bind.apply(m.visible()) + " AS BIT)"));
    String end = perFile(files, file -> Mask.of(file).end(), String::valueOf);
    return " WHERE "
        + span(files)
        + "get_bit("
        + bits
        + ", CAST(least(file_row_number, "
        + end
        + ") AS INT)) = 1";
  }

  /** A range of positions lets DuckDB pass over row groups, which a bit string does not. */
  private static String span(List<ScanFile> files) {
    RoaringBitmap positions = files.get(0).positions();
    return files.size() == 1 && files.get(0).only() && !positions.isEmpty()
        ? "file_row_number BETWEEN " + positions.first() + " AND " + positions.last() + " AND "
        : "";
  }

  private static <T> String perFile(
      List<ScanFile> files, Function<ScanFile, T> value, Function<T, String> spell) {
    List<String> values = files.stream().map(value).map(spell).toList();
    return Set.copyOf(values).size() == 1
        ? values.get(0)
        : "[" + String.join(", ", values) + "]" + FILE;
  }

  private record Mask(RoaringBitmap positions, boolean only) {
    static Mask of(ScanFile file) {
      return new Mask(file.positions(), file.only());
    }

    /** The first position after the listed ones. Its bit stands for all later rows too. */
    int end() {
      return positions.isEmpty() ? 0 : positions.last() + 1;
    }

    /** A bit per position, the highest of each byte first, that is 1 if the row is read. */
    byte[] visible() {
      byte[] bits = new byte[end() / 8 + 1];
      Arrays.fill(bits, (byte) (only ? 0 : -1));
      positions.forEach((int row) -> bits[row / 8] ^= (byte) (0x80 >> (row % 8)));
      return bits;
    }
  }
}
