package io.varve.files.convert;

import io.varve.Column;
import io.varve.Option;
import io.varve.files.convert.AmbiguityResolver.Way;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one column. Of the two formats, the first has a decimal point. */
final class NumberText {
  private static final int LONG_DIGITS = 18;
  private static final Pattern WITH_POINT = form('.', ',');
  private static final Pattern WITH_COMMA = form(',', '.');

  private final AmbiguityResolver resolver;
  private final Way given;
  private final Way presumedOfPoint;
  private final Fault ambiguous;
  private final Fault notNumber;
  private final Fault otherMark;

  NumberText(Column column, ReadOptions options, AmbiguityResolver resolver) {
    this(column, options, resolver, options.decimalSeparator());
  }

  NumberText(
      Column column,
      ReadOptions options,
      AmbiguityResolver resolver,
      Optional<Character> separator) {
    this.resolver = resolver;
    given = separator.map(NumberText::way).orElse(Way.UNDECIDED);
    // Where the type has fewer than three places, 1.500 is as likely to be fifteen hundred.
    boolean few = Types.asDecimal(column.type()).filter(type -> type.scale() < 3).isPresent();
    presumedOfPoint = few ? Way.UNDECIDED : Way.FIRST;
    OptionSyntax syntax = options.syntax();
    ambiguous =
        Fault.beyondRow(
            "can be read with a decimal or a thousands separator",
            "say which mark is the decimal one: %s or %s"
                .formatted(
                    syntax.of(Option.DECIMAL_SEPARATOR, "."),
                    syntax.of(Option.DECIMAL_SEPARATOR, ",")));
    notNumber = Fault.isNot(column, syntax);
    otherMark =
        new Fault(
            "is not written with the decimal separator '" + (given == Way.FIRST ? ".'" : ",'"),
            "correct it, or change " + syntax.of(Option.DECIMAL_SEPARATOR));
  }

  private static Pattern form(char decimal, char thousands) {
    return Pattern.compile(
        ("(?=[%1$s]?\\d)(?:(?<plain>\\d*)"
                + "|[1-9]\\d{0,2}(?<g>[%2$s'’\\h])\\d{3}(?:\\k<g>\\d{3})*"
                // Lakhs and crores: 12,34,567.
                + "|[1-9]\\d?(?:%3$s\\d\\d)+,\\d{3})"
                + "(?:[%1$s](?<fraction>\\d*))?(?<exponent>[eE][-+]?\\d{1,3})?")
            .formatted(decimal, thousands, thousands == ',' ? "," : "(?!)"));
  }

  /** A {@link BigDecimal} at the scale that it is written with, or a {@link Fault}. */
  Object read(String text) {
    if (text.length() > Limits.NUMBER_CHARACTERS) {
      return notNumber;
    }
    int end = text.length();
    char first = text.charAt(0);
    char last = text.charAt(end - 1);
    if (first == '-' || first == '−' || first == '+') {
      return read(text, 1, end, first != '+');
    } else if (first == '(' && last == ')') {
      return read(text, 1, end - 1, true);
    }
    return last == '-' ? read(text, 0, end - 1, true) : read(text, 0, end, false);
  }

  /** Digits with at most one mark, which is nearly every cell, need no regular expression. */
  private Object read(String text, int start, int end, boolean negative) {
    long digits = 0;
    int mark = -1;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9' && i - start < LONG_DIGITS) {
        digits = digits * 10 + (c - '0');
      } else if ((c == '.' || c == ',') && mark < 0) {
        mark = i;
      } else {
        return readSpelled(text.substring(start, end), negative);
      }
    }
    if (end - start == (mark < 0 ? 0 : 1)) {
      return notNumber;
    }
    digits = negative ? -digits : digits;
    if (mark < 0) {
      return BigDecimal.valueOf(digits);
    }
    int scale = end - mark - 1;
    Way way = way(text.charAt(mark));
    if (scale != 3 || mark == start || mark - start > 3 || text.charAt(start) == '0') {
      return shown(way, BigDecimal.valueOf(digits, scale));
    }
    Way settled =
        given != Way.UNDECIDED
            ? given
            : resolver.settle(way == Way.FIRST ? presumedOfPoint : Way.UNDECIDED);
    return settled == Way.UNDECIDED
        ? ambiguous
        : BigDecimal.valueOf(digits, settled == way ? 3 : 0);
  }

  private Object readSpelled(String text, boolean negative) {
    BigDecimal point = value(WITH_POINT.matcher(text), text, negative);
    BigDecimal comma = value(WITH_COMMA.matcher(text), text, negative);
    if (point == null) {
      return comma == null ? notNumber : shown(Way.SECOND, comma);
    }
    // What both read here has no mark: a lone mark before three digits never gets this far.
    return comma == null ? shown(Way.FIRST, point) : point;
  }

  private static @Nullable BigDecimal value(Matcher number, String text, boolean negative) {
    if (!number.matches() || (number.start("exponent") >= 0 && number.start("plain") < 0)) {
      return null;
    }
    String exponent = Objects.requireNonNullElse(number.group("exponent"), "");
    StringBuilder plain = new StringBuilder(negative ? "-" : "");
    int mark = number.start("fraction") - 1;
    for (int i = 0; i < text.length() - exponent.length(); i++) {
      char c = text.charAt(i);
      if (i == mark || (c >= '0' && c <= '9')) {
        plain.append(i == mark ? '.' : c);
      }
    }
    return new BigDecimal(plain.append(exponent).toString());
  }

  private Object shown(Way way, BigDecimal value) {
    if (given != Way.UNDECIDED) {
      return given == way ? value : otherMark;
    }
    resolver.show(way);
    return value;
  }

  private static Way way(char mark) {
    return mark == '.' ? Way.FIRST : Way.SECOND;
  }
}
