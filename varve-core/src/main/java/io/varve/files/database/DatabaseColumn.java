package io.varve.files.database;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.varve.Bytes;
import io.varve.Type;
import io.varve.files.problems.Fault;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result, and how its values are read.
 *
 * @param typeName the database's own, in lower case
 * @param type empty if no type holds its values exactly
 */
record DatabaseColumn(String header, String typeName, Optional<Type> type, Form form) {
  private static final Type.Decimal UNSIZED = new Type.Decimal(Type.Decimal.MAX_PRECISION, 18);
  private static final int LAST_YEAR = 200_000;
  private static final Fault NO_TIME =
      new Fault("is no possible date or time", "correct it, or leave it out in a QUERY");
  private static final Set<String> TEXTS =
      Set.of("uuid", "json", "jsonb", "xml", "inet", "cidr", "macaddr", "citext", "time", "timetz");

  /** PostgreSQL names an array by its elements. */
  private static final Map<String, Type> ARRAYS =
      Map.of(
          "_bool",
          Type.BOOLEAN,
          "_int2",
          Type.SMALLINT,
          "_int4",
          Type.INT,
          "_int8",
          Type.BIGINT,
          "_float4",
          Type.FLOAT,
          "_float8",
          Type.DOUBLE,
          "_numeric",
          UNSIZED,
          "_text",
          Type.STRING,
          "_varchar",
          Type.STRING,
          "_uuid",
          Type.STRING);

  /** How the driver is asked for a value. */
  enum Form {
    TEXT,
    WHOLE,
    DECIMAL,
    OBJECT,
    DATE,
    LOCAL_TIME,
    ZONED_TIME,
    UTC_TIME,
    BYTES,
    ARRAY
  }

  static DatabaseColumn of(ResultSetMetaData result, int i, Vendor vendor) throws SQLException {
    String name = Objects.toString(result.getColumnTypeName(i), "").toLowerCase(Locale.ROOT);
    String header = result.getColumnLabel(i);
    BiFunction<@Nullable Type, Form, DatabaseColumn> column =
        (type, form) -> new DatabaseColumn(header, name, Optional.ofNullable(type), form);
    int precision = result.getPrecision(i);
    int scale = result.getScale(i);
    Type decimal =
        precision == 0 || precision > Type.Decimal.MAX_PRECISION || scale < 0 || scale > precision
            ? (precision > 0 && scale == 0
                ? new Type.Decimal(Type.Decimal.MAX_PRECISION, 0)
                : UNSIZED)
            : new Type.Decimal(precision, scale);
    if (vendor == Vendor.SQLITE) {
      return column.apply(
          declared(
              name,
              precision == 0
                  ? UNSIZED
                  : new Type.Decimal(
                      Math.min(Type.Decimal.MAX_PRECISION, Math.max(precision, scale)),
                      Math.min(scale, Type.Decimal.MAX_PRECISION))),
          Form.OBJECT);
    } else if (TEXTS.contains(name)) {
      return column.apply(Type.STRING, Form.TEXT);
    } else if (name.equals("timestamptz")
        || name.equals("datetimeoffset")
        || name.endsWith("time zone")) {
      return column.apply(Type.TIMESTAMP, Form.ZONED_TIME);
    } else if (vendor == Vendor.MYSQL && name.equals("timestamp")) {
      return column.apply(Type.TIMESTAMP, Form.UTC_TIME);
    } else if ((vendor == Vendor.POSTGRESQL && name.equals("money"))
        || (name.equals("bit") && precision > 1)) {
      return column.apply(null, Form.TEXT);
    }
    boolean unsigned =
        name.contains("unsigned") || (vendor == Vendor.SQLSERVER && name.equals("tinyint"));
    return switch (result.getColumnType(i)) {
      case Types.BOOLEAN, Types.BIT -> column.apply(Type.BOOLEAN, Form.OBJECT);
      case Types.TINYINT -> column.apply(unsigned ? Type.SMALLINT : Type.TINYINT, Form.WHOLE);
      case Types.SMALLINT -> column.apply(unsigned ? Type.INT : Type.SMALLINT, Form.WHOLE);
      case Types.INTEGER -> column.apply(unsigned ? Type.BIGINT : Type.INT, Form.WHOLE);
      case Types.BIGINT ->
          unsigned
              ? column.apply(new Type.Decimal(20, 0), Form.DECIMAL)
              : column.apply(Type.BIGINT, Form.WHOLE);
      case Types.REAL -> column.apply(Type.FLOAT, Form.OBJECT);
      case Types.FLOAT, Types.DOUBLE -> column.apply(Type.DOUBLE, Form.OBJECT);
      case Types.NUMERIC, Types.DECIMAL -> column.apply(decimal, Form.DECIMAL);
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB,
          Types.TIME ->
          column.apply(Type.STRING, Form.TEXT);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          column.apply(Type.BINARY, Form.BYTES);
      case Types.DATE ->
          name.equals("year")
              ? column.apply(Type.SMALLINT, Form.OBJECT)
              : column.apply(Type.DATE, Form.DATE);
      case Types.TIMESTAMP -> column.apply(Type.TIMESTAMP_NTZ, Form.LOCAL_TIME);
      case Types.TIMESTAMP_WITH_TIMEZONE -> column.apply(Type.TIMESTAMP, Form.ZONED_TIME);
      case Types.ARRAY ->
          ARRAYS.containsKey(name)
              ? column.apply(new Type.ArrayOf(ARRAYS.get(name)), Form.ARRAY)
              : column.apply(null, Form.TEXT);
      default -> column.apply(null, Form.TEXT);
    };
  }

  /** A SQLite column takes a value of any type, so its declared type is only a promise. */
  private static Type declared(String name, Type decimal) {
    if (name.contains("int")) {
      return Type.BIGINT;
    } else if (name.matches(".*(real|floa|doub).*")) {
      return Type.DOUBLE;
    }
    return switch (name) {
      case "blob" -> Type.BINARY;
      case "boolean", "bool" -> Type.BOOLEAN;
      case "date" -> Type.DATE;
      case "datetime", "timestamp" -> Type.TIMESTAMP_NTZ;
      case "decimal" -> decimal;
      // The driver also calls a column without a declared type numeric.
      case "numeric" -> decimal.equals(UNSIZED) ? Type.STRING : decimal;
      default -> Type.STRING;
    };
  }

  /**
   * Puts the value of a row's column, counted from 0, among the cells and values of a {@link Line}.
   * Numbers and dates need no text.
   */
  void read(ResultSet row, int i, @Nullable String[] cells, @Nullable Object[] values)
      throws SQLException {
    try {
      switch (form) {
        case TEXT -> cells[i] = row.getString(i + 1);
        case WHOLE -> {
          long whole = row.getLong(i + 1);
          values[i] = row.wasNull() ? null : whole;
        }
        case DECIMAL -> values[i] = row.getBigDecimal(i + 1);
        case DATE -> {
          LocalDate date = row.getObject(i + 1, LocalDate.class);
          if (date == null || Math.abs(date.getYear()) <= LAST_YEAR) {
            values[i] = date;
          } else {
            put(date, i, cells, values);
          }
        }
        case OBJECT -> put(row.getObject(i + 1), i, cells, values);
        case LOCAL_TIME, UTC_TIME ->
            put(row.getObject(i + 1, LocalDateTime.class), i, cells, values);
        case ZONED_TIME -> put(row.getObject(i + 1, OffsetDateTime.class), i, cells, values);
        case BYTES -> put(row.getBytes(i + 1), i, cells, values);
        case ARRAY -> put(json(row.getArray(i + 1)), i, cells, values);
      }
    } catch (SQLException e) {
      // PostgreSQL's driver refuses a NaN as a decimal, and MySQL's a date of zeros.
      if (form == Form.TEXT || !Objects.toString(e.getSQLState(), "").matches("22.*|S1009")) {
        throw e;
      } else if (form == Form.WHOLE || form == Form.DECIMAL) {
        cells[i] = row.getString(i + 1);
      } else {
        cells[i] = "(unreadable)";
        values[i] = NO_TIME;
      }
    }
  }

  private void put(
      @Nullable Object given, int i, @Nullable String[] cells, @Nullable Object[] values) {
    Object value = given instanceof byte[] bytes ? Bytes.of(bytes) : given;
    cells[i] = value == null ? null : value.toString();
    if (value instanceof Temporal time) {
      values[i] = time(time);
    } else if (value instanceof Bytes) {
      values[i] =
          type.equals(Optional.of(Type.BINARY))
              ? value
              : new Fault("is a BLOB", "give the column the type BINARY");
    }
  }

  /** PostgreSQL's driver gives infinity as the last time that Java has. */
  private Object time(Temporal time) {
    if (Math.abs(time.get(ChronoField.YEAR)) > LAST_YEAR) {
      return NO_TIME;
    }
    return time instanceof OffsetDateTime zoned
        ? zoned.toInstant()
        : form == Form.UTC_TIME ? ((LocalDateTime) time).toInstant(ZoneOffset.UTC) : time;
  }

  private static @Nullable String json(@Nullable Array array) throws SQLException {
    return array == null ? null : elements((Object[]) array.getArray()).toString();
  }

  private static ArrayNode elements(@Nullable Object[] values) {
    ArrayNode node = JsonNodeFactory.instance.arrayNode();
    for (Object value : values) {
      if (value instanceof Object[] inner) {
        node.add(elements(inner));
      } else {
        node.add(value == null ? null : value.toString());
      }
    }
    return node;
  }
}
