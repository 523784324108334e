package io.varve.spark;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.FileField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** The types that Spark reads Parquet's as, without converting a value. */
final class ParquetTypes {
  private ParquetTypes() {}

  /** Empty if Spark cannot read the field, or some part of it. */
  static Optional<Type> of(FileField field) {
    List<Column> parts = new ArrayList<>();
    field
        .parts()
        .forEach(part -> of(part).ifPresent(type -> parts.add(new Column(part.name(), type))));
    if (parts.size() < field.parts().size()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (field.shape()) {
          case VALUE -> primitive(field.parquet().asPrimitiveType());
          case ARRAY -> new Type.ArrayOf(parts.get(0).type());
          case MAP ->
              parts.size() == 2 ? new Type.MapOf(parts.get(0).type(), parts.get(1).type()) : null;
          case STRUCT ->
              field.parquet().getLogicalTypeAnnotation() == null ? new Type.Struct(parts) : null;
        });
  }

  /** The type of a timestamp column in nanoseconds, which Spark reads only as a BIGINT. */
  static Optional<Type> ofNanoseconds(org.apache.parquet.schema.Type field) {
    return field.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
            && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
        ? Optional.of(timestamp(time))
        : Optional.empty();
  }

  /** Whether it is of the type whose only value is NULL. */
  static boolean isVoid(org.apache.parquet.schema.Type field) {
    return "UNKNOWN".equals(String.valueOf(field.getLogicalTypeAnnotation()));
  }

  static String describe(FileField field) {
    LogicalTypeAnnotation meaning = field.parquet().getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return "a decimal of " + decimal.getPrecision() + " digits";
    }
    return field.parquet().isPrimitive()
        ? "Parquet's " + meaning + " (on Spark)"
        : field.parts().stream()
            .filter(part -> of(part).isEmpty())
            .findFirst()
            .map(ParquetTypes::describe)
            .orElse("a group that Spark cannot read");
  }

  private static @Nullable Type primitive(PrimitiveType field) {
    LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
    if (meaning == null) {
      return switch (field.getPrimitiveTypeName()) {
        case BOOLEAN -> Type.BOOLEAN;
        case INT32 -> Type.INT;
        case INT64 -> Type.BIGINT;
        case INT96 -> Type.TIMESTAMP;
        case FLOAT -> Type.FLOAT;
        case DOUBLE -> Type.DOUBLE;
        case BINARY, FIXED_LEN_BYTE_ARRAY -> Type.BINARY;
      };
    } else if (meaning instanceof IntLogicalTypeAnnotation integer) {
      return switch (integer.getBitWidth() * (integer.isSigned() ? 1 : 2)) {
        case 8 -> Type.TINYINT;
        case 16 -> Type.SMALLINT;
        case 32 -> Type.INT;
        case 64 -> Type.BIGINT;
        default -> new Type.Decimal(20, 0);
      };
    } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal.getPrecision() <= Type.Decimal.MAX_PRECISION
          ? new Type.Decimal(decimal.getPrecision(), decimal.getScale())
          : null;
    } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
      return ofNanoseconds(field).isPresent() ? null : timestamp(time);
    }
    return switch (meaning.toString()) {
      case "STRING", "ENUM", "JSON" -> Type.STRING;
      case "BSON" -> Type.BINARY;
      case "DATE" -> Type.DATE;
      default -> null;
    };
  }

  private static Type timestamp(TimestampLogicalTypeAnnotation time) {
    return time.isAdjustedToUTC() ? Type.TIMESTAMP : Type.TIMESTAMP_NTZ;
  }
}
