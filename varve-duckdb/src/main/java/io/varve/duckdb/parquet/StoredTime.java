package io.varve.duckdb.parquet;

import io.varve.Type;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.callback.SparkTimes;
import io.varve.duckdb.syntax.Quoting;
import io.varve.duckdb.syntax.Sql;
import io.varve.engine.parquet.FileField;
import io.varve.engine.parquet.SparkNotes;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * A date or time column of Spark's that DuckDB does not read as Spark does.
 *
 * @param type what to read it as
 * @param hybrid the zone in which it follows the hybrid calendar, if it does
 */
record StoredTime(Type type, boolean int96, Optional<ZoneId> hybrid) {
  /** Empty if the column needs no correction. Spark never rebases a TIMESTAMP_NTZ. */
  static Optional<StoredTime> of(FileField field, SparkNotes file) {
    if (field.shape() != FileField.Shape.VALUE) {
      return Optional.empty();
    }
    LogicalTypeAnnotation meaning = field.parquet().getLogicalTypeAnnotation();
    if (field.parquet().asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      return Optional.of(new StoredTime(Type.TIMESTAMP_NTZ, true, file.hybridInt96()));
    } else if (file.hybrid().isEmpty()) {
      return Optional.empty();
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return Optional.of(new StoredTime(Type.DATE, false, file.hybrid()));
    }
    return meaning instanceof TimestampLogicalTypeAnnotation time && time.isAdjustedToUTC()
        ? Optional.of(new StoredTime(Type.TIMESTAMP, false, file.hybrid()))
        : Optional.empty();
  }

  /** The SQL of the true value, as one of the types of time. Java sees only values that are off. */
  String corrected(String value, Type wanted) {
    if (type.equals(Type.DATE)) {
      String day = "(" + value + " - DATE '1970-01-01')";
      String rebased = below(SparkNotes.FIRST_GREGORIAN_DAY, day, Callback.REBASE_DAY.sql(day));
      return Sql.cast("DATE '1970-01-01' + " + Sql.cast(rebased, Type.INT), wanted);
    }
    String micros = "epoch_us(" + value + ")";
    if (int96) {
      micros = below(SparkTimes.INT96_ORIGIN, micros, Callback.SIGNED_INT96.sql(micros));
    }
    if (hybrid.isPresent()) {
      micros =
          below(
              SparkNotes.FIRST_MODERN_MICROS,
              micros,
              Callback.REBASE_MICROS.sql(micros, Quoting.text(hybrid.get().getId())));
    }
    return wanted.equals(Type.TIMESTAMP)
        ? "make_timestamptz(" + micros + ")"
        : Sql.cast("make_timestamp(" + micros + ")", wanted);
  }

  private static String below(long limit, String number, String instead) {
    return "CASE WHEN %1$s < %2$s THEN %3$s ELSE %1$s END"
        .formatted(number, limit, Sql.cast(instead, Type.BIGINT));
  }
}
