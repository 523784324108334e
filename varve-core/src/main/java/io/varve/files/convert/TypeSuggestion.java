package io.varve.files.convert;

import io.varve.Column;
import io.varve.Type;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types that a column's text would convert to. They are only ever suggested to the user. */
public final class TypeSuggestion {
  /** 007, +4930123 and 12E3 convert, but are more likely codes, which converting would change. */
  private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+\\d+|\\d+[eE]\\d+");

  private static final Set<String> TRUTHS = Set.of("true", "false", "yes", "no");
  private static final int INT_DIGITS = 9;
  private static final int LONG_DIGITS = 18;

  private TypeSuggestion() {}

  /** A type that holds all of these cells, if any is filled. */
  public static Optional<Type> of(Stream<@Nullable String> cells, ReadOptions options) {
    List<String> texts = filled(cells, options).toList();
    if (texts.isEmpty()) {
      return Optional.empty();
    } else if (texts.stream().allMatch(text -> TRUTHS.contains(text.toLowerCase(Locale.ROOT)))) {
      return Optional.of(Type.BOOLEAN);
    }
    return numeric(texts, options)
        .or(() -> Optional.of(timeType(texts.stream().map(text -> text), options)))
        .filter(type -> converts(texts, type, options));
  }

  /** TIMESTAMP if any of these cells has a time of day, else DATE. */
  public static Type timeType(Stream<@Nullable String> cells, ReadOptions options) {
    // Whether the day or the month comes first has no bearing on this.
    AmbiguityResolver dayFirst = new AmbiguityResolver();
    dayFirst.show(AmbiguityResolver.Way.FIRST);
    TimeText times = new TimeText(new Column("", Type.TIMESTAMP), options, dayFirst);
    boolean timed =
        filled(cells, options)
            .anyMatch(
                text -> {
                  Object time = times.read(text);
                  return time instanceof Fault ? text.contains(":") : !(time instanceof LocalDate);
                });
    return timed ? Type.TIMESTAMP : Type.DATE;
  }

  private static Stream<String> filled(Stream<@Nullable String> cells, ReadOptions options) {

    return cells
        .map(cell -> cell == null ? "" : Spaces.strip(cell))
        .filter(text -> !text.isEmpty() && !options.isNull(text));
  }

  private static Optional<Type> numeric(List<String> texts, ReadOptions options) {
    NumberText numbers =
        new NumberText(new Column("", Type.DOUBLE), options, new AmbiguityResolver());
    // The first reading lets the column show its decimal separator.
    texts.forEach(numbers::read);
    int whole = 0;
    int scale = 0;
    for (String text : texts) {
      if (!(numbers.read(text) instanceof BigDecimal number) || CODE.matcher(text).matches()) {
        return Optional.empty();
      }
      whole = Math.max(whole, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
    }
    if (scale == 0) {
      return whole > LONG_DIGITS
          ? Optional.empty()
          : Optional.of(whole > INT_DIGITS ? Type.BIGINT : Type.INT);
    }
    // Leave room for values a hundred times those of the sample.
    int precision = whole + scale + 2 > LONG_DIGITS ? Type.Decimal.MAX_PRECISION : LONG_DIGITS;
    return whole + scale > precision
        ? Optional.empty()
        : Optional.of(new Type.Decimal(precision, scale));
  }

  private static boolean converts(List<String> texts, Type type, ReadOptions options) {
    Converter converter = new Converter(new Column("", type), options);
    texts.forEach(converter::ofText);
    return texts.stream().noneMatch(text -> converter.ofText(text) instanceof Fault);
  }
}
