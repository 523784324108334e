package io.varve.spark.parquet;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.parquet.FileField;
import io.varve.engine.parquet.ParquetTypes;
import io.varve.engine.render.Renderer;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.spark.syntax.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * How one file gives a scan's stored columns. Spark finds no column by id unless every level has
 * ids, and 3.5 widens no type as it reads, so each file is read as it is and then cast.
 *
 * @param columns what to ask Spark for, under the file's own names
 * @param values for each of the scan's columns, its SQL over those, named by position
 */
record FileProjection(List<Column> columns, List<String> values) {
  static FileProjection of(Footer file, Plan.Scan scan) {
    FileField all = file.columns();
    boolean byId = scan.byId();
    StoredValues corrections = new StoredValues(file.isHybrid());
    if (byId) {
      all.requireIds(file.path());
    }
    List<Column> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < scan.stored().size(); i++) {
      ParquetField field = scan.fields().get(i);
      Type type = scan.stored().get(i).type();
      Optional<FileField> stored =
          all.find(field, byId).filter(found -> !ParquetTypes.isVoid(found.parquet()));
      if (stored.isEmpty()) {
        values.add(Sql.cast("NULL", type));
        continue;
      }
      String value = Renderer.column(columns.size());
      Type read = Type.BIGINT;
      if (ParquetTypes.ofNanoseconds(stored.get().parquet()).isEmpty()) {
        if (Footer.TYPES.of(stored.get()).isEmpty()) {
          throw unreadable(file, stored.get());
        }
        read = asStored(field, type, stored.get(), byId);
      } else if (!type.equals(Type.BIGINT)) {
        value = "timestamp_micros((%1$s - pmod(%1$s, 1000)) div 1000)".formatted(value);
      }
      columns.add(new Column(stored.get().name(), read));
      values.add(corrections.corrected(Sql.cast(value, type), type, field));
    }
    return new FileProjection(columns, values);
  }

  /** The wanted shape, with the file's names and types wherever it has that part. */
  private static Type asStored(ParquetField wanted, Type type, FileField has, boolean byId) {
    IntFunction<Type> part =
        i -> asStored(wanted.parts().get(i), Types.parts(type).get(i), has.parts().get(i), byId);
    if (type instanceof Type.ArrayOf && has.shape() == FileField.Shape.ARRAY) {
      return new Type.ArrayOf(part.apply(0));
    } else if (type instanceof Type.MapOf && has.shape() == FileField.Shape.MAP) {
      return new Type.MapOf(part.apply(0), part.apply(1));
    } else if (type instanceof Type.Struct struct && has.shape() == FileField.Shape.STRUCT) {
      List<Column> fields = new ArrayList<>();
      for (ParquetField field : wanted.parts()) {
        Type inner = struct.fields().get(fields.size()).type();
        fields.add(
            has.find(field, byId)
                .map(own -> new Column(own.name(), asStored(field, inner, own, byId)))
                .orElse(new Column(FileField.absent(fields.size()), inner)));
      }
      return new Type.Struct(fields);
    }
    return Footer.TYPES.of(has).orElseThrow();
  }

  private static VarveException unreadable(Footer file, FileField field) {
    return VarveException.data(
        "%s: column %s is %s".formatted(file.path(), field.name(), Footer.TYPES.describe(field)),
        "write it as another type, or use --engine duckdb");
  }
}
