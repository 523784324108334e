package io.varve.export;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.listType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.mapType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.varve.Column;
import io.varve.Type;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Varve's types as Parquet's standard ones. */
final class ParquetSchema {
  static final int DECIMAL_BYTES = 16;
  private static final int LONG_DIGITS = 18;

  private ParquetSchema() {}

  static MessageType of(List<Column> columns) {
    return new MessageType("result", fields(columns));
  }

  static boolean fitsLong(Type.Decimal decimal) {
    return decimal.precision() <= LONG_DIGITS;
  }

  private static org.apache.parquet.schema.Type[] fields(List<Column> columns) {
    return columns.stream()
        .map(column -> field(column.name(), column.type(), OPTIONAL))
        .toArray(org.apache.parquet.schema.Type[]::new);
  }

  private static org.apache.parquet.schema.Type field(String name, Type type, Repetition times) {
    if (type instanceof Type.Struct struct) {
      return Types.buildGroup(times).addFields(fields(struct.fields())).named(name);
    } else if (type instanceof Type.ArrayOf array) {
      var list = Types.repeatedGroup().addField(field("element", array.element(), OPTIONAL));
      return Types.buildGroup(times).as(listType()).addField(list.named("list")).named(name);
    } else if (type instanceof Type.MapOf map) {
      var entry =
          Types.repeatedGroup()
              .addFields(field("key", map.key(), REQUIRED), field("value", map.value(), OPTIONAL));
      return Types.buildGroup(times).as(mapType()).addField(entry.named("key_value")).named(name);
    } else if (type instanceof Type.Decimal decimal) {
      var stored =
          fitsLong(decimal)
              ? Types.primitive(INT64, times)
              : Types.primitive(FIXED_LEN_BYTE_ARRAY, times).length(DECIMAL_BYTES);
      return stored.as(decimalType(decimal.scale(), decimal.precision())).named(name);
    }
    var simple =
        switch ((Type.Simple) type) {
          case BOOLEAN -> Types.primitive(BOOLEAN, times);
          case TINYINT -> Types.primitive(INT32, times).as(intType(8, true));
          case SMALLINT -> Types.primitive(INT32, times).as(intType(16, true));
          case INT -> Types.primitive(INT32, times);
          case BIGINT -> Types.primitive(INT64, times);
          case FLOAT -> Types.primitive(FLOAT, times);
          case DOUBLE -> Types.primitive(DOUBLE, times);
          case STRING, VOID -> Types.primitive(BINARY, times).as(stringType());
          case BINARY -> Types.primitive(BINARY, times);
          case DATE -> Types.primitive(INT32, times).as(dateType());
          case TIMESTAMP, TIMESTAMP_NTZ ->
              Types.primitive(INT64, times)
                  .as(timestampType(type == Type.TIMESTAMP, TimeUnit.MICROS));
        };
    return simple.named(name);
  }
}
