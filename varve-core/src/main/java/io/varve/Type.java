package io.varve;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A column's type. Names and meaning are Spark SQL's, and {@code toString} spells it as SQL. */
public sealed interface Type {
  /** Java values are {@link Boolean}. */
  Type BOOLEAN = Simple.BOOLEAN;

  /** Java values are {@link Byte}. */
  Type TINYINT = Simple.TINYINT;

  /** Java values are {@link Short}. */
  Type SMALLINT = Simple.SMALLINT;

  /** Java values are {@link Integer}. */
  Type INT = Simple.INT;

  /** Java values are {@link Long}. */
  Type BIGINT = Simple.BIGINT;

  /** Java values are {@link Float}. */
  Type FLOAT = Simple.FLOAT;

  /** Java values are {@link Double}. */
  Type DOUBLE = Simple.DOUBLE;

  /** Java values are {@link String}. */
  Type STRING = Simple.STRING;

  /** Java values are {@link Bytes}. */
  Type BINARY = Simple.BINARY;

  /** Java values are {@link java.time.LocalDate}. */
  Type DATE = Simple.DATE;

  /** Java values are {@link java.time.Instant}, to the microsecond. */
  Type TIMESTAMP = Simple.TIMESTAMP;

  /** Java values are {@link java.time.LocalDateTime}, to the microsecond. */
  Type TIMESTAMP_NTZ = Simple.TIMESTAMP_NTZ;

  /** The type of a bare NULL, its only value. No table has a column of it. */
  Type VOID = Simple.VOID;

  /**
   * Reads a type as SQL spells it, such as {@code DECIMAL(18,2)} or {@code ARRAY<STRING>}.
   *
   * @throws VarveException if the text is no type
   */
  static Type parse(String text) {
    return TypeParser.parse(text);
  }

  /** A type without parameters. */
  enum Simple implements Type {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    VOID
  }

  /** Java values are {@link java.math.BigDecimal}, at this scale. */
  record Decimal(int precision, int scale) implements Type {
    public static final int MAX_PRECISION = 38;

    public Decimal {
      if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
        throw VarveException.usage(
            "there is no type DECIMAL(" + precision + "," + scale + ")",
            "give 1 to 38 digits, and a scale of at most that many");
      }
    }

    @Override
    public String toString() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  /**
   * A length of time, in the fields from one to another. Java values are {@link IntervalValue}. A
   * query may compute and return it, and no table can store it.
   */
  record Interval(Field from, Field to) implements Type {
    public static final Interval MONTHS = new Interval(Field.YEAR, Field.MONTH);
    public static final Interval SECONDS = new Interval(Field.DAY, Field.SECOND);

    /** Has months, days and microseconds side by side, as {@code make_interval} gives them. */
    public static final Interval CALENDAR = new Interval(Field.YEAR, Field.SECOND);

    /** From the longest to the shortest. */
    public enum Field {
      YEAR,
      MONTH,
      DAY,
      HOUR,
      MINUTE,
      SECOND
    }

    public Interval {
      if (from.compareTo(to) > 0
          || (from.compareTo(Field.DAY) < 0
              && to.compareTo(Field.DAY) >= 0
              && (from != Field.YEAR || to != Field.SECOND))) {
        throw VarveException.usage(
            "there is no type INTERVAL " + from + " TO " + to,
            "use fields within YEAR TO MONTH, or within DAY TO SECOND");
      }
    }

    /** {@link #MONTHS}, {@link #SECONDS} or {@link #CALENDAR}, whichever holds all its values. */
    public Interval widest() {
      return to.compareTo(Field.DAY) < 0
          ? MONTHS
          : from.compareTo(Field.DAY) < 0 ? CALENDAR : SECONDS;
    }

    @Override
    public String toString() {
      return equals(CALENDAR) ? "INTERVAL" : "INTERVAL " + from + (from == to ? "" : " TO " + to);
    }
  }

  /** Java values are {@link java.util.List}. */
  record ArrayOf(Type element) implements Type {
    @Override
    public String toString() {
      return "ARRAY<" + element + ">";
    }
  }

  /** Java values are {@link java.util.Map}. */
  record MapOf(Type key, Type value) implements Type {
    @Override
    public String toString() {
      return "MAP<" + key + ", " + value + ">";
    }
  }

  /** Java values are {@link Row}. */
  record Struct(List<Column> fields) implements Type {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(field -> TypeParser.quoted(field.name()) + ": " + field.type())
          .collect(joining(", ", "STRUCT<", ">"));
    }
  }
}
