package io.varve.files.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import io.varve.files.records.Line;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts the cells of one column of one source to a type: exactly, or not at all. */
public final class Converter {
  private enum Target {
    TEXT,
    NUMBER,
    TIME,
    BOOLEAN,
    NESTED,
    NONE
  }

  private final Column column;
  private final Target target;
  private final boolean floating;
  private final ReadOptions options;
  private final Function<String, Object> readNumber;
  private @Nullable NestedValues nested;
  private final AmbiguityResolver resolver = new AmbiguityResolver();

  private final TimeText times;
  private final TimeFit timeFit;
  private final Fault isNot;
  private final Fault doesNotFit;
  private final Fault notText;

  public Converter(Column column, ReadOptions options) {
    this.column = column;
    target = target(column.type());
    floating = Types.isFloating(column.type());
    this.options = options;
    String format = options.forms().numberFormats().get(ColumnNames.of(column.name()));
    NumberText plain = new NumberText(column, options, resolver);
    readNumber =
        format != null
            ? new FormattedNumbers(format, column, options)::read
            : options.forms().debezium() && column.type() instanceof Type.Decimal type
                ? text -> PackedDecimals.read(text, type.scale(), plain, resolver)
                : plain::read;
    times = new TimeText(column, options, resolver);
    timeFit = new TimeFit(column, options);
    isNot = Fault.isNot(column, options.syntax());
    doesNotFit = Fault.doesNotFit(column, options.syntax());
    notText =
        new Fault(
            "is not UTF-8 text",
            "keep its bytes with " + options.syntax().type(column.name(), "BINARY"));
  }

  private static Target target(Type type) {
    if (!(type instanceof Type.Simple simple)) {
      return type instanceof Type.Decimal ? Target.NUMBER : Target.NESTED;
    }
    return switch (simple) {
      case STRING -> Target.TEXT;
      case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE -> Target.NUMBER;
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> Target.TIME;
      case BOOLEAN -> Target.BOOLEAN;
      case BINARY, VOID -> Target.NONE;
    };
  }

  public Column column() {
    return column;
  }

  /** Whether any of these columns must be read again, because a late cell settled earlier ones. */
  public static boolean takeRevisions(List<Converter> converters) {
    boolean any = false;
    for (Converter converter : converters) {
      any |= converter.resolver.takeRevision();
      any |= converter.nested != null && takeRevisions(converter.nested.parts());
    }
    return any;
  }

  /** The type's Java value, null for NULL, or a {@link Fault}. */
  public @Nullable Object ofText(String cell) {
    if (target == Target.TEXT) {
      return cell;
    }
    String text = Spaces.strip(cell);
    if (text.isEmpty() || options.isNull(text)) {
      return null;
    }
    return switch (target) {
      case NUMBER -> number(text);
      case TIME -> {
        Object time = times.read(text);
        yield time instanceof Fault ? time : timeFit.of(time);
      }
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> isNot;
          };
      case NESTED -> nested().read(text);
      case TEXT, NONE -> isNot;
    };
  }

  /** As {@link #ofText}, for a cell that may have a {@link Line#value}, which needs no parsing. */
  public @Nullable Object of(String cell, @Nullable Object value) {
    if (value == null) {
      return ofText(cell);
    } else if (value instanceof Fault || (value instanceof Bytes && column.type() == Type.BINARY)) {
      return value;
    } else if (value instanceof SheetCell.Rounded rounded) {
      return floating ? fit(rounded.number()) : SheetCell.Rounded.FAULT;
    } else if (value instanceof BigDecimal number && target == Target.NUMBER) {
      return fit(number, cell);
    }
    return value instanceof Temporal && target == Target.TIME ? timeFit.of(value) : ofText(cell);
  }

  /** As {@link #of(String, Object)} where the value alone settles it, and else null. */
  public @Nullable Object ofValue(@Nullable Object value) {
    Type type = column.type();
    if (value == null || !options.nullTexts().isEmpty()) {
      return null;
    } else if (value instanceof Long whole) {
      return type == Type.BIGINT
          ? value
          : type == Type.INT && whole == whole.intValue() ? (Object) whole.intValue() : null;
    } else if (value instanceof BigDecimal number) {
      return type instanceof Type.Decimal ? NumberFit.of(number, type) : null;
    }
    return value instanceof LocalDate && type == Type.DATE ? value : null;
  }

  /**
   * As {@link #of(String, Object)}, for a cell that may be another column's, and so settles
   * nothing.
   */
  public @Nullable Object glance(String cell, @Nullable Object value) {
    resolver.trust(false);
    Object converted = of(cell, value);
    resolver.trust(true);
    return converted;
  }

  /**
   * As {@link #ofText}, for a value of any type. Numbers and times do not pass through text, where
   * options that describe the user's spelling would misread ours.
   */
  public @Nullable Object of(Row row, int position) {
    Object value = row.get(position);
    if (value == null) {
      return null;
    } else if (value instanceof Number number && target == Target.NUMBER) {
      return number(number);
    } else if (value instanceof Temporal && target == Target.TIME) {
      return timeFit.of(value);
    } else if (value instanceof Bytes bytes) {
      // Hive and Impala write text without marking it as such.
      try {
        return ofText(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toArray())).toString());
      } catch (CharacterCodingException e) {
        return notText;
      }
    }
    return ofText(requireNonNull(row.text(position)));
  }

  private NestedValues nested() {
    if (nested == null) {
      nested = new NestedValues(column, options);
    }
    return nested;
  }

  private Object number(String text) {
    Object read = readNumber.apply(text);
    if (!(read instanceof BigDecimal number)) {
      return !floating
          ? read
          : switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> floating(Double.NaN);
            case "inf", "+inf", "infinity", "+infinity" -> floating(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> floating(Double.NEGATIVE_INFINITY);
            default -> read;
          };
    }
    return fit(number, text);
  }

  private Object fit(BigDecimal number, String text) {
    return floating && number.signum() == 0 && text.charAt(0) == '-' ? floating(-0.0) : fit(number);
  }

  private Object number(Number number) {
    if (number instanceof BigDecimal decimal) {
      return fit(decimal);
    } else if (!(number instanceof Double || number instanceof Float)) {
      return fit(BigDecimal.valueOf(number.longValue()));
    }
    double value = number.doubleValue();
    if (!Double.isFinite(value) || value == 0) {
      return floating ? floating(value) : value == 0 ? fit(BigDecimal.ZERO) : doesNotFit;
    } else if (floating && value == (float) value) {
      return floating(value);
    }
    // A fraction stands for the decimal that it prints as: 0.1, not 0.1000000000000000055.
    return fit(
        value == Math.rint(value) ? new BigDecimal(value) : new BigDecimal(number.toString()));
  }

  private Object fit(BigDecimal number) {
    Object value = NumberFit.of(number, column.type());
    return value == null ? doesNotFit : value;
  }

  private Object floating(double value) {
    if (column.type() == Type.FLOAT) {
      return (float) value;
    }
    return value;
  }
}
