package io.varve.spark.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.render.Renderer;
import io.varve.plan.ParquetField;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;

/** Varve's types as Spark's, in which everything may be NULL. */
public final class SparkTypes {
  private static final String FIELD_ID = "parquet.field.id";

  private SparkTypes() {}

  public static String toSql(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return "ARRAY<" + toSql(array.element()) + ">";
    } else if (type instanceof Type.MapOf map) {
      return "MAP<" + toSql(map.key()) + ", " + toSql(map.value()) + ">";
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> Sql.name(field.name()) + ": " + toSql(field.type()))
          .collect(joining(", ", "STRUCT<", " >"));
    }
    return type.toString();
  }

  /** A plan's columns, under the names that the renderer gives them. */
  public static StructType positional(List<Column> columns) {
    return struct(
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Column(Renderer.column(i), columns.get(i).type()))
            .toList());
  }

  public static StructType struct(List<Column> columns) {
    return struct(columns, ParquetField.of(columns));
  }

  /** The first columns, with the names and ids of these fields. */
  public static StructType struct(List<Column> columns, List<ParquetField> fields) {
    StructType struct = new StructType();
    for (int i = 0; i < fields.size(); i++) {
      ParquetField field = fields.get(i);
      MetadataBuilder metadata = new MetadataBuilder();
      field.id().ifPresent(id -> metadata.putLong(FIELD_ID, id));
      struct =
          struct.add(
              field.name(), of(columns.get(i).type(), field.parts()), true, metadata.build());
    }
    return struct;
  }

  private static DataType of(Type type, List<ParquetField> parts) {
    if (type instanceof Type.Decimal decimal) {
      return DataTypes.createDecimalType(decimal.precision(), decimal.scale());
    } else if (type instanceof Type.ArrayOf array) {
      return DataTypes.createArrayType(of(array.element(), parts.get(0).parts()));
    } else if (type instanceof Type.MapOf map) {
      return DataTypes.createMapType(
          of(map.key(), parts.get(0).parts()), of(map.value(), parts.get(1).parts()));
    } else if (type instanceof Type.Struct struct) {
      return struct(struct.fields(), parts);
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
      case VOID -> DataTypes.NullType;
    };
  }

  /** Rows are read as raw memory, where a wrong type would give a wrong value and no error. */
  public static void requireSame(StructType found, List<Column> columns) {
    if (!columns.isEmpty() && !DataType.equalsStructurally(found, positional(columns), true)) {
      throw VarveException.bug("Spark makes " + found.catalogString() + " of " + columns, null);
    }
  }
}
