package io.varve.spark;

import io.varve.Column;
import io.varve.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** The types that Spark reads Parquet's as, without converting a value. */
final class ParquetTypes {
  private ParquetTypes() {}

  /** Empty if Spark cannot read the field, or some part of it. */
  static Optional<Type> of(org.apache.parquet.schema.Type field) {
    return field.isRepetition(Repetition.REPEATED)
        ? single(field).map(Type.ArrayOf::new)
        : single(field);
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

  static String describe(org.apache.parquet.schema.Type field) {
    if (field.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      return "a decimal of " + decimal.getPrecision() + " digits";
    }
    return field.isPrimitive()
        ? "Parquet's " + field.getLogicalTypeAnnotation() + " (on Spark)"
        : field.asGroupType().getFields().stream()
            .filter(part -> of(part).isEmpty())
            .findFirst()
            .map(ParquetTypes::describe)
            .orElse("a group that Spark cannot read");
  }

  private static Optional<Type> single(org.apache.parquet.schema.Type field) {
    if (field.isPrimitive()) {
      return Optional.ofNullable(primitive(field.asPrimitiveType()));
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
    if (meaning instanceof ListLogicalTypeAnnotation) {
      org.apache.parquet.schema.Type repeated = group.getType(0);
      // Older writers repeat the element itself, with no group around it.
      boolean bare =
          repeated.isPrimitive()
              || repeated.asGroupType().getFieldCount() != 1
              || repeated.getName().equals("array")
              || repeated.getName().equals(group.getName() + "_tuple");
      return bare ? of(repeated) : of(repeated.asGroupType().getType(0)).map(Type.ArrayOf::new);
    } else if (meaning instanceof MapLogicalTypeAnnotation
        || meaning instanceof MapKeyValueTypeAnnotation) {
      return fields(group.getType(0).asGroupType())
          .filter(entry -> entry.size() == 2)
          .map(entry -> new Type.MapOf(entry.get(0).type(), entry.get(1).type()));
    }
    return meaning == null ? fields(group).map(Type.Struct::new) : Optional.empty();
  }

  private static Optional<List<Column>> fields(GroupType group) {
    List<Column> fields = new ArrayList<>();
    group.getFields().forEach(f -> of(f).ifPresent(t -> fields.add(new Column(f.getName(), t))));
    return Optional.of(fields).filter(all -> all.size() == group.getFieldCount());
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
