package io.varve.table.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values that all rows of a file share, as the log writes them.
 *
 * @param values by the column's stored name. Empty text is NULL
 */
public record Partition(Map<String, String> values) {
  public static final Partition NONE = new Partition(Map.of());

  /** File systems limit a name to so many bytes. */
  private static final int FOLDER_NAME_LENGTH = 255;

  private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  /**
   * For a value that no name can write. It names no column, so a reader that goes by folders
   * refuses the table. Given a part of the value, or no folder, that reader would return a wrong
   * one.
   */
  private static final String UNSPELLED_FOLDER = escaped("(see log)") + "=1";

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .toFormatter(Locale.ROOT);

  /** From a map in which NULL may also be null. */
  public static Partition of(Map<String, ? extends @Nullable String> values) {
    Map<String, String> texts = new LinkedHashMap<>();
    values.forEach((name, text) -> texts.put(name, text == null ? "" : text));
    return new Partition(texts);
  }

  /**
   * The partition of a row of partition columns.
   *
   * @param names their stored names
   */
  public static Partition of(Row row, List<String> names, String table) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      texts.put(names.get(i), text(row, i, table));
    }
    return new Partition(texts);
  }

  private static String text(Row row, int position, String table) {
    Object value = row.get(position);
    String column = table + "." + row.columns().get(position).name();
    String text = row.text(position);
    if (text == null) {
      return "";
    } else if (value instanceof Instant) {
      return text.replace(' ', 'T') + (text.contains(".") ? "Z" : ".000000Z");
    } else if (value instanceof Bytes bytes) {
      text = new String(bytes.toArray(), UTF_8);
      if (!Bytes.of(text.getBytes(UTF_8)).equals(bytes)) {
        throw VarveException.data(
            column + " is a partition column, and Delta cannot keep the bytes " + bytes + " there",
            "partition by their hex text instead");
      }
    }
    if (text.isEmpty()) {
      throw VarveException.data(
          column
              + " is a partition column, where Delta would turn a new row's empty value into NULL",
          "write NULL there, as with nullif("
              + row.columns().get(position).name()
              + ", ''), or another value");
    }
    return text;
  }

  public boolean has(String name) {
    return text(name).isPresent();
  }

  private Optional<String> text(String name) {
    return values.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** The value of a column, given under its stored name. */
  public Expr.Literal value(Column column, String table) {
    String text = text(column.name()).orElse("");
    try {
      return new Expr.Literal(text.isEmpty() ? null : parse(text, column.type()), column.type());
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw VarveException.data(
          "the log of %s has the partition %s=%s, which is no %s"
              .formatted(table, column.name(), text, column.type()),
          "rewrite that partition with the tool that wrote it");
    }
  }

  public static Object parse(String text, Type type) {
    if (type instanceof Type.Decimal decimal) {
      return new BigDecimal(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
    } else if (type.equals(Type.STRING)) {
      return text;
    } else if (type.equals(Type.BINARY)) {
      return Bytes.of(text.getBytes(UTF_8));
    } else if (type.equals(Type.BOOLEAN) && text.matches("(?i)true|false")) {
      return Boolean.valueOf(text);
    } else if (type.equals(Type.TINYINT)) {
      return Byte.valueOf(text);
    } else if (type.equals(Type.SMALLINT)) {
      return Short.valueOf(text);
    } else if (type.equals(Type.INT)) {
      return Integer.valueOf(text);
    } else if (type.equals(Type.BIGINT)) {
      return Long.valueOf(text);
    } else if (type.equals(Type.FLOAT)) {
      return Float.valueOf(floating(text));
    } else if (type.equals(Type.DOUBLE)) {
      return Double.valueOf(floating(text));
    } else if (type.equals(Type.DATE)) {
      return LocalDate.parse(text);
    } else if (type.equals(Type.TIMESTAMP)) {
      return time(text).toInstant();
    } else if (type.equals(Type.TIMESTAMP_NTZ)) {
      return time(text).toLocalDateTime();
    }
    throw new IllegalArgumentException(text);
  }

  /** Rust has its own word for infinity. */
  private static String floating(String text) {
    return text.replaceFirst("inf$", "Infinity");
  }

  /** A bare date is left by a column that was widened. The log does not record a writer's zone. */
  private static OffsetDateTime time(String text) {
    TemporalAccessor time =
        TIME.parseBest(
            text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
    if (time instanceof OffsetDateTime zoned) {
      return zoned;
    }
    return (time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time)
        .atOffset(ZoneOffset.UTC);
  }

  /** The folders for new files, in Hive's style, each with a slash behind it. */
  public String folder() {
    StringBuilder path = new StringBuilder();
    values.forEach(
        (name, text) -> {
          String folder = escaped(name) + "=" + (text.isEmpty() ? NULL_FOLDER : escaped(text));
          boolean spells = folder.length() <= FOLDER_NAME_LENGTH && !text.equals(NULL_FOLDER);
          path.append(spells ? folder : UNSPELLED_FOLDER).append('/');
        });
    return path.toString();
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }
}
