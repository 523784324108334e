package io.varve.spark;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Renderer;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.schema.MessageType;

/**
 * How one file gives a scan's stored columns. Spark finds no column by id unless every level has
 * ids, and 3.5 widens no type as it reads, so each file is read as it is and then cast.
 *
 * @param columns what to ask Spark for, under the file's own names
 * @param values for each of the scan's columns, its SQL over those, named by position
 */
record Reading(List<Column> columns, List<String> values) {
  static Reading of(Footer file, Plan.Scan scan) {
    boolean byId = scan.fields().stream().allMatch(field -> field.id().isPresent());
    List<Column> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < scan.stored().size(); i++) {
      ParquetField field = scan.fields().get(i);
      Type type = scan.stored().get(i).type();
      var stored = find(file.schema(), field, byId).filter(found -> !ParquetTypes.isVoid(found));
      String value = "NULL";
      if (stored.isPresent()) {
        value = Renderer.column(columns.size());
        Type read = Type.BIGINT;
        if (ParquetTypes.ofNanoseconds(stored.get()).isEmpty()) {
          Type has =
              ParquetTypes.of(stored.get()).orElseThrow(() -> unreadable(file, stored.get()));
          read = asStored(field.column(type).type(), has);
        } else if (!type.equals(Type.BIGINT)) {
          value = "timestamp_micros((%1$s - pmod(%1$s, 1000)) div 1000)".formatted(value);
        }
        columns.add(new Column(stored.get().getName(), read));
      }
      values.add(Sql.cast(value, type));
    }
    return new Reading(columns, values);
  }

  private static Optional<org.apache.parquet.schema.Type> find(
      MessageType schema, ParquetField wanted, boolean byId) {
    return byId
        ? schema.getFields().stream()
            .filter(f -> f.getId() != null && f.getId().intValue() == wanted.id().getAsInt())
            .findFirst()
        : named(schema.getFields(), org.apache.parquet.schema.Type::getName, wanted.name());
  }

  /** In this letter case if there is one, else in any. */
  private static <T> Optional<T> named(List<T> fields, Function<T, String> nameOf, String name) {
    return Stream.concat(
            fields.stream().filter(field -> nameOf.apply(field).equals(name)),
            fields.stream().filter(field -> nameOf.apply(field).equalsIgnoreCase(name)))
        .findFirst();
  }

  /** The wanted shape, with the file's names and types wherever it has that part. */
  private static Type asStored(Type wanted, Type has) {
    if (wanted instanceof Type.ArrayOf a && has instanceof Type.ArrayOf b) {
      return new Type.ArrayOf(asStored(a.element(), b.element()));
    } else if (wanted instanceof Type.MapOf a && has instanceof Type.MapOf b) {
      return new Type.MapOf(asStored(a.key(), b.key()), asStored(a.value(), b.value()));
    } else if (wanted instanceof Type.Struct a && has instanceof Type.Struct b) {
      return new Type.Struct(
          a.fields().stream()
              .map(
                  field ->
                      named(b.fields(), Column::name, field.name())
                          .map(own -> new Column(own.name(), asStored(field.type(), own.type())))
                          .orElse(field))
              .toList());
    }
    return has;
  }

  private static VarveException unreadable(Footer file, org.apache.parquet.schema.Type field) {
    return VarveException.data(
        "%s: column %s is %s".formatted(file.path(), field.getName(), ParquetTypes.describe(field)),
        "write it as another type, or use --engine duckdb");
  }
}
