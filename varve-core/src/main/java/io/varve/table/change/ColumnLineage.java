package io.varve.table.change;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Types;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** How the columns of one version descend from those of another: by their stored names. */
final class ColumnLineage {
  private final String table;
  private final Metadata from;
  private final Metadata to;
  private final List<String> conflicts = new ArrayList<>();
  private final List<ParquetField> inOldRows;

  /** A column or a part of one, and how it is stored. */
  private record Part(String name, Type type, ParquetField field) {}

  ColumnLineage(String table, Metadata from, Metadata to) {
    this.table = table;
    this.from = from;
    this.to = to;
    List<Part> old = columns(from);
    List<Part> now = columns(to);
    this.inOldRows = now.stream().map(part -> trace(old, part, table)).toList();
    boolean noneKept = now.stream().allMatch(part -> ancestor(old, part).isEmpty());
    if (ColumnMapping.isOn(from) && (noneKept || !ColumnMapping.isOn(to))) {
      now.stream()
          .filter(
              part ->
                  ancestor(old, part).isEmpty()
                      && old.stream().anyMatch(o -> o.name.equals(part.name)))
          .forEach(part -> conflicts.add("the columns of " + table + " were replaced"));
    }
  }

  /** Why the old rows cannot be shown in the new columns, if they cannot. */
  Optional<String> conflict() {
    return conflicts.stream().findFirst();
  }

  /**
   * Whether a column that had been dropped is back. Its values may still lie in the old version's
   * files, so a file that both versions have does not give both the same rows.
   */
  boolean revives() {
    return !inOldRows.equals(ColumnMapping.fields(to));
  }

  /** Where to find the new columns in the old version's files, so that revived ones are NULL. */
  List<ParquetField> inOldRows() {
    return inOldRows;
  }

  /** The new columns that the old version lacks, or has under another name or type. */
  List<String> altered() {
    List<Part> old = columns(from);
    return columns(to).stream()
        .filter(part -> old.stream().noneMatch(o -> same(o, part)))
        .map(Part::name)
        .toList();
  }

  private static boolean same(Part a, Part b) {
    return a.name.equals(b.name)
        && a.type.equals(b.type)
        && a.field.column(a.type).equals(b.field.column(b.type))
        && widths(a).equals(widths(b));
  }

  private static List<OptionalInt> widths(Part part) {
    return part.field.all().map(ParquetField::width).toList();
  }

  private ParquetField trace(List<Part> candidates, Part part, String owner) {
    String path = owner + "." + part.name;
    OptionalInt id = part.field.id();
    Optional<Part> found = ancestor(candidates, part);
    if (ColumnMapping.byId(to)
        && id.isPresent()
        && !candidates.stream()
            .filter(old -> old.field.id().equals(id))
            .findFirst()
            .equals(found)) {
      conflicts.add("the columns of " + table + " were numbered anew");
    }
    if (found.isEmpty()) {
      boolean revived = ColumnMapping.isOn(from) && id.orElse(0) <= ColumnMapping.lastId(from);
      // No file has this name, nor this id.
      return revived
          ? new ParquetField(
              "(dropped) " + part.field.name(),
              OptionalInt.of(Integer.MAX_VALUE - id.orElse(0)),
              part.field.parts(),
              part.field.width())
          : part.field;
    }
    Part old = found.get();
    List<Part> before = parts(old);
    List<Part> after = parts(part);
    if (old.type.equals(Type.VOID)) {
      return part.field;
    }
    boolean holds =
        Types.isNested(part.type)
            ? old.type.getClass().equals(part.type.getClass())
                && after.stream().anyMatch(inner -> ancestor(before, inner).isPresent())
            : widens(old.type, part.type);
    if (!holds) {
      conflicts.add("the type of " + path + " changed from " + old.type + " to " + part.type);
      return part.field;
    }
    return part.field.withParts(after.stream().map(inner -> trace(before, inner, path)).toList());
  }

  private static boolean widens(Type narrow, Type wide) {
    return Types.widest(narrow, wide).equals(Optional.of(wide))
        || (narrow.equals(Type.DATE) && wide.equals(Type.TIMESTAMP_NTZ));
  }

  private static Optional<Part> ancestor(List<Part> candidates, Part part) {
    return candidates.stream()
        .filter(old -> old.field.name().equalsIgnoreCase(part.field.name()))
        .findFirst();
  }

  private List<Part> columns(Metadata metadata) {
    return parts(metadata.schema().columns(table), ColumnMapping.fields(metadata));
  }

  private static List<Part> parts(Part whole) {
    List<Column> inner = List.of();
    if (whole.type instanceof Type.Struct struct) {
      inner = struct.fields();
    } else if (whole.type instanceof Type.ArrayOf array) {
      inner = List.of(new Column("element", array.element()));
    } else if (whole.type instanceof Type.MapOf map) {
      inner = List.of(new Column("key", map.key()), new Column("value", map.value()));
    }
    return parts(inner, whole.field.parts());
  }

  private static List<Part> parts(List<Column> columns, List<ParquetField> fields) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Part(columns.get(i).name(), columns.get(i).type(), fields.get(i)))
        .toList();
  }
}
