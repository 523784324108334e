package io.varve.duckdb.parquet;

import io.varve.Location;
import io.varve.Type;
import io.varve.duckdb.syntax.DuckDbTypes;
import io.varve.engine.parquet.FileField;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.parquet.ParquetTypes;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Describes Parquet files, with the types that DuckDB reads them as. */
public final class ParquetFooters {
  private static final ParquetTypes TYPES = new ParquetTypes(ParquetFooters::special, type -> type);

  private ParquetFooters() {}

  /**
   * @param pattern the file, as {@link FileNames#pattern} writes it
   */
  public static ParquetFooter read(Queries session, Location file, Supplier<String> pattern) {
    ParquetMetadata footer = FileFacts.readWhole(file);
    return TYPES.footer(
        footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum(),
        FileField.ofFile(footer.getFileMetaData().getSchema()),
        (position, column) -> {
          String sql =
              "SELECT count(*) FROM read_parquet(%1$s, hive_partitioning = false) WHERE #%2$s IS DISTINCT FROM cast_to_type(CAST(#%2$s AS %3$s), #%2$s)"
                  .formatted(pattern.get(), position + 1, DuckDbTypes.toSql(column.type()));
          return session.fetch(sql, row -> row.getLong(1)).get(0) > 0;
        });
  }

  private static Optional<Type> special(PrimitiveType field) {
    LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
    if (field.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
      return Optional.of(Type.TIMESTAMP_NTZ);
    } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return time.isAdjustedToUTC() || time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
          ? Optional.empty()
          : Optional.of(Type.STRING);
    }
    return switch (String.valueOf(meaning)) {
      case "UUID", "UNKNOWN" -> Optional.of(Type.STRING);
      case "FLOAT16" -> Optional.of(Type.FLOAT);
      default -> ParquetTypes.ofNanoseconds(field);
    };
  }
}
