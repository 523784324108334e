package io.varve.engine.parquet;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.plan.ParquetField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * A column of one Parquet file, or a part of one, without the groups that only wrap a list or map.
 *
 * @param parts a struct's fields, an array's element, or a map's key and value
 */
public record FileField(Type parquet, Shape shape, List<FileField> parts) {
  public enum Shape {
    VALUE,
    STRUCT,
    ARRAY,
    MAP
  }

  /** A file's columns, as the fields of a struct. */
  public static FileField ofFile(MessageType schema) {
    return single(schema);
  }

  private static FileField of(Type field) {
    return field.isRepetition(Type.Repetition.REPEATED)
        ? new FileField(field, Shape.ARRAY, List.of(single(field)))
        : single(field);
  }

  private static FileField single(Type field) {
    if (field.isPrimitive()) {
      return new FileField(field, Shape.VALUE, List.of());
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
    if (meaning instanceof ListLogicalTypeAnnotation) {
      Type repeated = group.getType(0);
      // Older writers repeat the element itself, with no group around it.
      boolean bare =
          repeated.isPrimitive()
              || repeated.asGroupType().getFieldCount() != 1
              || repeated.getName().equals("array")
              || repeated.getName().equals(group.getName() + "_tuple");
      return new FileField(field, Shape.ARRAY, bare ? List.of(single(repeated)) : fields(repeated));
    }
    return meaning instanceof MapLogicalTypeAnnotation
            || meaning instanceof MapKeyValueTypeAnnotation
        ? new FileField(field, Shape.MAP, fields(group.getType(0)))
        : new FileField(field, Shape.STRUCT, fields(group));
  }

  private static List<FileField> fields(Type group) {
    return group.asGroupType().getFields().stream().map(FileField::of).toList();
  }

  /**
   * What to ask for in place of a field that a file lacks. Its name may be another field's there.
   */
  public static String absent(int position) {
    return "(absent " + position + ")";
  }

  public String name() {
    return parquet.getName();
  }

  /**
   * The field of this struct that holds a wanted one. A name is sought in its own letter case
   * first, and then in any.
   */
  public Optional<FileField> find(ParquetField wanted, boolean byId) {
    if (byId && wanted.id().isPresent()) {
      return parts.stream().filter(part -> part.hasId(wanted.id().getAsInt())).findFirst();
    }
    return Stream.concat(
            parts.stream().filter(part -> part.name().equals(wanted.name())),
            parts.stream().filter(part -> part.name().equalsIgnoreCase(wanted.name())))
        .findFirst();
  }

  private boolean hasId(int id) {
    return parquet.getId() != null && parquet.getId().intValue() == id;
  }

  /** Refuses a file that is to be read by ids and has none, which would give nothing but NULL. */
  public void requireIds(Location file) {
    if (parts.stream().allMatch(part -> part.parquet.getId() == null)) {
      throw VarveException.data(
          file + " has no field ids, by which its table finds columns",
          "write its rows again with a tool that knows column mapping");
    }
  }
}
