package io.varve.duckdb.rows;

import io.varve.Type;
import io.varve.duckdb.syntax.Literals;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Puts values of a fixed width into a vector. The driver's own setters take two locks for each
 * value, so the common types go straight to the vector's memory.
 */
final class FixedValues {
  private static final int SHORT_DIGITS = 4;
  private static final int INT_DIGITS = 9;
  private static final int LONG_DIGITS = 18;

  private final DuckDBWritableVector vector;
  private final ByteBuffer data;
  private final Type type;

  FixedValues(DuckDBWritableVector vector, Type type) {
    this.vector = vector;
    this.type = type;
    data = DriverVectors.values(vector);
  }

  void set(int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (type instanceof Type.Decimal decimal) {
      setDecimal(row, (BigDecimal) value, decimal);
    } else {
      switch ((Type.Simple) type) {
        case BOOLEAN -> data.put(row, (byte) ((Boolean) value ? 1 : 0));
        case TINYINT -> data.put(row, (Byte) value);
        case SMALLINT -> data.putShort(row * Short.BYTES, (Short) value);
        case INT -> data.putInt(row * Integer.BYTES, (Integer) value);
        case BIGINT -> data.putLong(row * Long.BYTES, (Long) value);
        case FLOAT -> data.putFloat(row * Float.BYTES, (Float) value);
        case DOUBLE -> data.putDouble(row * Double.BYTES, (Double) value);
        case DATE ->
            data.putInt(row * Integer.BYTES, Math.toIntExact(((LocalDate) value).toEpochDay()));
        case TIMESTAMP -> data.putLong(row * Long.BYTES, Literals.micros((Instant) value));
        case TIMESTAMP_NTZ ->
            data.putLong(
                row * Long.BYTES,
                Literals.micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
        case STRING, BINARY, VOID ->
            throw new IllegalArgumentException("no fixed value has the type " + type);
      }
    }
  }

  /** DuckDB keeps the digits in the narrowest integer that holds the type's precision. */
  private void setDecimal(int row, BigDecimal value, Type.Decimal decimal) {
    if (decimal.precision() > LONG_DIGITS
        || value.scale() != decimal.scale()
        || value.precision() > decimal.precision()) {
      vector.setBigDecimal(row, value);
      return;
    }
    long digits = value.scaleByPowerOfTen(value.scale()).longValue();
    if (decimal.precision() > INT_DIGITS) {
      data.putLong(row * Long.BYTES, digits);
    } else if (decimal.precision() > SHORT_DIGITS) {
      data.putInt(row * Integer.BYTES, (int) digits);
    } else {
      data.putShort(row * Short.BYTES, (short) digits);
    }
  }
}
