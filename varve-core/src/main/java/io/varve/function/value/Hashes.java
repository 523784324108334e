package io.varve.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Bytes;
import io.varve.Row;
import io.varve.Type;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Spark's {@code hash} and {@code xxhash64}, bit for bit. Each value's hash is the seed of the
 * next.
 */
public enum Hashes {
  MURMUR3,
  XXHASH64;

  private static final long SEED = 42;
  private static final int DIGITS_IN_A_LONG = 18;
  private static final long[] PRIMES = {
    0x9E3779B185EBCA87L,
    0xC2B2AE3D27D4EB4FL,
    0x165667B19E3779F9L,
    0x85EBCA77C2B2AE63L,
    0x27D4EB2F165667C5L
  };

  public long of(Invocation call) {
    return ofAll(call.values(), call.types()::get, SEED);
  }

  private long ofAll(List<?> values, IntFunction<Type> types, long seed) {
    long hash = seed;
    for (int i = 0; i < values.size(); i++) {
      hash = ofOne(values.get(i), types.apply(i), hash);
    }
    return hash;
  }

  private long ofOne(@Nullable Object value, Type type, long seed) {
    if (value == null) {
      return seed;
    } else if (type instanceof Type.ArrayOf array) {
      return ofAll((List<?>) value, i -> array.element(), seed);
    } else if (value instanceof Row row) {
      return ofAll(row.values(), Types.parts(type)::get, seed);
    }
    ByteBuffer bytes = ByteBuffer.wrap(bytes(value, type)).order(ByteOrder.LITTLE_ENDIAN);
    return this == MURMUR3 ? murmur(bytes, (int) seed) : xx(bytes, seed);
  }

  private static byte[] bytes(Object value, Type type) {
    if (type instanceof Type.Decimal decimal) {
      BigInteger digits = ((BigDecimal) value).setScale(decimal.scale()).unscaledValue();
      return decimal.precision() <= DIGITS_IN_A_LONG
          ? eight(digits.longValue())
          : digits.toByteArray();
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN -> four((Boolean) value ? 1 : 0);
      case TINYINT, SMALLINT, INT, VOID -> four(((Number) value).intValue());
      case BIGINT -> eight((Long) value);
      // Adding 0 turns −0.0 into it.
      case FLOAT -> four(Float.floatToIntBits((Float) value + 0f));
      case DOUBLE -> eight(Double.doubleToLongBits((Double) value + 0.0));
      case STRING -> ((String) value).getBytes(UTF_8);
      case BINARY -> ((Bytes) value).toArray();
      case DATE -> four((int) ((LocalDate) value).toEpochDay());
      case TIMESTAMP ->
          eight(
              ((Instant) value).getEpochSecond() * 1_000_000
                  + ((Instant) value).get(ChronoField.MICRO_OF_SECOND));
      case TIMESTAMP_NTZ ->
          bytes(((LocalDateTime) value).toInstant(ZoneOffset.UTC), Type.TIMESTAMP);
    };
  }

  private static byte[] four(int value) {
    return Arrays.copyOf(eight(value), Integer.BYTES);
  }

  private static byte[] eight(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  /** Spark departs from MurmurHash3 in the last bytes, each of which it mixes as a whole word. */
  private static int murmur(ByteBuffer in, int seed) {
    int h = seed;
    while (in.hasRemaining()) {
      int word = in.remaining() >= Integer.BYTES ? in.getInt() : in.get();
      h =
          Integer.rotateLeft(h ^ (Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5
              + 0xe6546b64;
    }
    h ^= in.limit();
    h = (h ^ (h >>> 16)) * 0x85ebca6b;
    h = (h ^ (h >>> 13)) * 0xc2b2ae35;
    return h ^ (h >>> 16);
  }

  private static long xx(ByteBuffer in, long seed) {
    long h = seed + PRIMES[4];
    if (in.remaining() >= 32) {
      long[] lanes = {seed + PRIMES[0] + PRIMES[1], seed + PRIMES[1], seed, seed - PRIMES[0]};
      while (in.remaining() >= 32) {
        Arrays.setAll(lanes, i -> round(lanes[i], in.getLong()));
      }
      h =
          Long.rotateLeft(lanes[0], 1)
              + Long.rotateLeft(lanes[1], 7)
              + Long.rotateLeft(lanes[2], 12)
              + Long.rotateLeft(lanes[3], 18);
      for (long lane : lanes) {
        h = (h ^ round(0, lane)) * PRIMES[0] + PRIMES[3];
      }
    }
    h += in.limit();
    while (in.remaining() >= Long.BYTES) {
      h = Long.rotateLeft(h ^ round(0, in.getLong()), 27) * PRIMES[0] + PRIMES[3];
    }
    if (in.remaining() >= Integer.BYTES) {
      h =
          Long.rotateLeft(h ^ (Integer.toUnsignedLong(in.getInt()) * PRIMES[0]), 23) * PRIMES[1]
              + PRIMES[2];
    }
    while (in.hasRemaining()) {
      h = Long.rotateLeft(h ^ (Byte.toUnsignedLong(in.get()) * PRIMES[4]), 11) * PRIMES[0];
    }
    h = (h ^ (h >>> 33)) * PRIMES[1];
    h = (h ^ (h >>> 29)) * PRIMES[2];
    return h ^ (h >>> 32);
  }

  private static long round(long lane, long word) {
    return Long.rotateLeft(lane + word * PRIMES[1], 31) * PRIMES[0];
  }
}
