package io.varve.table.log;

import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.varve.Column;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The typed columns that a checkpoint may have for a file's statistics and partition values. */
record StructStatistics(Metadata metadata) {
  static final String STATISTICS = "stats_parsed";
  static final String PARTITION = "partitionValues_parsed";

  static final Map<DataType, Type> SIMPLE_TYPES =
      Map.ofEntries(
          Map.entry(BooleanType.BOOLEAN, Type.BOOLEAN),
          Map.entry(ByteType.BYTE, Type.TINYINT),
          Map.entry(ShortType.SHORT, Type.SMALLINT),
          Map.entry(IntegerType.INTEGER, Type.INT),
          Map.entry(LongType.LONG, Type.BIGINT),
          Map.entry(FloatType.FLOAT, Type.FLOAT),
          Map.entry(DoubleType.DOUBLE, Type.DOUBLE),
          Map.entry(StringType.STRING, Type.STRING),
          Map.entry(BinaryType.BINARY, Type.BINARY),
          Map.entry(DateType.DATE, Type.DATE),
          Map.entry(TimestampType.TIMESTAMP, Type.TIMESTAMP),
          Map.entry(TimestampNTZType.TIMESTAMP_NTZ, Type.TIMESTAMP_NTZ));

  StructType statistics() {
    StructType type = new StructType().add("numRecords", LongType.LONG);
    StructType bounds =
        stored(
            false,
            leaf ->
                leaf.equals(Type.BOOLEAN) || leaf.equals(Type.BINARY)
                    ? Optional.empty()
                    : kernel(leaf));
    StructType nulls = stored(false, leaf -> Optional.of(LongType.LONG));
    type = bounds.length() == 0 ? type : type.add("minValues", bounds).add("maxValues", bounds);
    return (nulls.length() == 0 ? type : type.add("nullCount", nulls))
        .add("tightBounds", BooleanType.BOOLEAN);
  }

  /** It has no fields if the table has no partitions. */
  StructType partition() {
    return stored(true, StructStatistics::kernel);
  }

  private StructType stored(boolean partition, Function<Type, Optional<DataType>> leaves) {
    List<Column> columns = metadata.schema().columns("");
    List<ParquetField> fields = ColumnMapping.fields(metadata);
    return struct(
        IntStream.range(0, columns.size())
            .filter(
                i ->
                    metadata.partitionColumns().stream()
                            .anyMatch(columns.get(i).name()::equalsIgnoreCase)
                        == partition)
            .mapToObj(i -> fields.get(i).column(columns.get(i).type()))
            .toList(),
        leaves);
  }

  private static StructType struct(
      List<Column> columns, Function<Type, Optional<DataType>> leaves) {
    List<StructField> fields = new ArrayList<>();
    for (Column column : columns) {
      Optional<DataType> type =
          column.type() instanceof Type.Struct inner
              ? Optional.of(struct(inner.fields(), leaves))
                  .filter(found -> found.length() > 0)
                  .map(DataType.class::cast)
              : leaves.apply(column.type());
      type.ifPresent(found -> fields.add(new StructField(column.name(), found, true)));
    }
    return new StructType(fields);
  }

  private static Optional<DataType> kernel(Type type) {
    return type instanceof Type.Decimal decimal
        ? Optional.of(new DecimalType(decimal.precision(), decimal.scale()))
        : SIMPLE_TYPES.entrySet().stream()
            .filter(each -> each.getValue().equals(type))
            .map(Map.Entry::getKey)
            .findFirst();
  }
}
