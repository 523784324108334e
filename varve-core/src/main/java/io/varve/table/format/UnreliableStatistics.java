package io.varve.table.format;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The columns of a table, by their stored names, whose statistics may be false.
 *
 * @param bounds those whose least and greatest value are not relied on
 * @param nulls those whose count of NULLs is not
 */
public record UnreliableStatistics(Set<String> bounds, Set<String> nulls) {
  public static UnreliableStatistics of(
      Metadata metadata, List<Column> columns, List<ParquetField> fields) {
    List<String> widened = metadata.schema().widened();
    Set<String> bounds = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      // A FLOAT's shortest digits, read as a DOUBLE, may lie above the value that they stood for.
      boolean wasFloat = column.type().equals(Type.DOUBLE) && widened.contains(column.name());
      // A CHAR's bounds may be those of its text before it was padded.
      if (wasFloat || fields.get(i).width().isPresent()) {
        bounds.add(fields.get(i).name());
      }
    }
    // delta-rs files the counts of what a list or a map holds under the last part of its path.
    Set<String> nulls = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      addCollected(columns.get(i).type(), fields.get(i), nulls);
    }
    return new UnreliableStatistics(bounds, nulls);
  }

  private static void addCollected(Type type, ParquetField field, Set<String> names) {
    List<Type> parts = Types.parts(type);
    for (int i = 0; i < parts.size(); i++) {
      if (type instanceof Type.Struct) {
        addCollected(parts.get(i), field.parts().get(i), names);
      } else {
        field.parts().get(i).all().forEach(part -> names.add(part.name()));
      }
    }
    if (type instanceof Type.ArrayOf) {
      // Arrow's name for an element.
      names.add("item");
    }
  }
}
