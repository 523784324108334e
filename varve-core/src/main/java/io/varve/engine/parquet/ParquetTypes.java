package io.varve.engine.parquet;

import io.varve.Column;
import io.varve.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * The types that an engine reads Parquet's as, without converting a value.
 *
 * @param special the engine's own reading of a field, where it differs from the usual one
 * @param wording what messages call a logical type that the engine cannot read
 */
public record ParquetTypes(
    Function<PrimitiveType, Optional<Type>> special, UnaryOperator<String> wording) {
  /**
   * Describes a file by its footer.
   *
   * @param losesDigits whether a column with nanoseconds, which is given by its position and with
   *     the type of microseconds, has a value that this type does not hold
   */
  public ParquetFooter footer(long rows, FileField file, BiPredicate<Integer, Column> losesDigits) {
    List<String> names = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (FileField field : file.parts()) {
      if (!isVoid(field.parquet())) {
        Optional<Column> column =
            ofNanoseconds(field.parquet())
                .or(() -> of(field))
                .map(type -> new Column(field.name(), type));
        if (column.isEmpty()) {
          unsupported.put(field.name(), describe(field));
        } else if (hasNanoseconds(field) && losesDigits.test(names.size(), column.get())) {
          unsupported.put(field.name(), "a timestamp finer than a microsecond");
        } else {
          columns.add(column.get());
        }
      }
      names.add(field.name());
    }
    return new ParquetFooter(rows, names, columns, unsupported);
  }

  private static boolean hasNanoseconds(FileField field) {
    return ofNanoseconds(field.parquet()).isPresent()
        || field.parts().stream().anyMatch(ParquetTypes::hasNanoseconds);
  }

  /** Empty if the engine cannot read the field, or some part of it. */
  public Optional<Type> of(FileField field) {
    List<Column> parts = new ArrayList<>();
    field
        .parts()
        .forEach(part -> of(part).ifPresent(type -> parts.add(new Column(part.name(), type))));
    if (parts.size() < field.parts().size()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (field.shape()) {
          case VALUE ->
              special
                  .apply(field.parquet().asPrimitiveType())
                  .orElse(primitive(field.parquet().asPrimitiveType()));
          case ARRAY -> new Type.ArrayOf(parts.get(0).type());
          case MAP ->
              parts.size() == 2 ? new Type.MapOf(parts.get(0).type(), parts.get(1).type()) : null;
          case STRUCT ->
              field.parquet().getLogicalTypeAnnotation() == null ? new Type.Struct(parts) : null;
        });
  }

  /** The type of a timestamp column in nanoseconds, once it is cut to microseconds. */
  public static Optional<Type> ofNanoseconds(org.apache.parquet.schema.Type field) {
    return field.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
            && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
        ? Optional.of(timestamp(time))
        : Optional.empty();
  }

  /** Whether it is of the type whose only value is NULL. */
  public static boolean isVoid(org.apache.parquet.schema.Type field) {
    return "UNKNOWN".equals(String.valueOf(field.getLogicalTypeAnnotation()));
  }

  /** Says why {@link #of} is empty. */
  public String describe(FileField field) {
    LogicalTypeAnnotation meaning = field.parquet().getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return "a decimal of " + decimal.getPrecision() + " digits";
    }
    return field.parquet().isPrimitive()
        ? wording.apply(String.valueOf(meaning))
        : field.parts().stream()
            .filter(part -> of(part).isEmpty())
            .findFirst()
            .map(this::describe)
            .orElse(wording.apply(meaning == null ? "group" : meaning.toString()));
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
