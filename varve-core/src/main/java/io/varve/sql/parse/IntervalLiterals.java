package io.varve.sql.parse;

import io.varve.IntervalValue;
import io.varve.Type;
import io.varve.function.Functions;
import io.varve.function.value.IntervalText;
import io.varve.plan.Expr;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads INTERVAL literals, whose amounts and units may stand inside or outside quotes. */
final class IntervalLiterals {
  private static final Pattern PART = Pattern.compile("\\s*([-+]?[\\d.]+)\\s+([a-z]+)\\s*");
  private static final Set<String> UNITS =
      Set.of(
          "year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond");

  private IntervalLiterals() {}

  /** The tokens start with the word INTERVAL. */
  static Expression read(List<Token> tokens) {
    try {
      return tokens.stream().anyMatch(token -> token.is("TO")) ? fields(tokens) : units(tokens);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw tokens
          .get(0)
          .error(
              Token.text(tokens) + " is not an interval that its type can hold",
              "write one such as INTERVAL 3 DAYS or INTERVAL '1 02:30' DAY TO MINUTE");
    }
  }

  /** {@code INTERVAL '1-2' YEAR TO MONTH}. */
  private static Expression fields(List<Token> tokens) {
    int last = tokens.size() - 1;
    if (last > 5 || !tokens.get(last - 1).is("TO")) {
      throw new IllegalArgumentException();
    }
    Type.Interval type =
        (Type.Interval)
            Errors.at(
                tokens.get(last),
                () ->
                    Type.parse(
                        "INTERVAL "
                            + field(tokens.get(last - 2).text())
                            + " TO "
                            + field(tokens.get(last).text())));
    if (type.equals(Type.Interval.CALENDAR)) {
      throw new IllegalArgumentException();
    }
    long size = IntervalText.fields(tokens.get(last - 3).value(), type);
    long amount = tokens.get(1).is("-") ? Math.negateExact(size) : size;
    return new Expression.Interval(
        tokens.get(0),
        List.of(
            new Expression.Interval.Part(
                Expr.of(amount),
                type.widest().equals(Type.Interval.MONTHS) ? "month" : "microsecond")),
        Optional.of(Functions.interval(amount, type)));
  }

  private static Type.Interval.Field field(String unit) {
    return Type.Interval.Field.valueOf(
        unit.toUpperCase(Locale.ROOT)
            .replaceFirst("S$", "")
            .replace("WEEK", "DAY")
            .replaceFirst("MILLI|MICRO", ""));
  }

  /** Its fields are those from the longest unit to the shortest. */
  private static Optional<Expr> value(List<Expression.Interval.Part> parts, String words) {
    SortedSet<Type.Interval.Field> fields = new TreeSet<>();
    parts.forEach(part -> fields.add(field(part.unit())));
    boolean months = fields.first().compareTo(Type.Interval.Field.DAY) < 0;
    if (months && fields.last().compareTo(Type.Interval.Field.DAY) >= 0) {
      return Optional.empty();
    }
    IntervalValue value = IntervalText.units(words);
    long amount =
        months
            ? value.months()
            : Math.addExact(
                Math.multiplyExact(value.days(), IntervalText.size(Type.Interval.Field.DAY)),
                value.micros());
    return Optional.of(
        Functions.interval(amount, new Type.Interval(fields.first(), fields.last())));
  }

  /** {@code INTERVAL 1 DAY 2 HOURS}, or {@code INTERVAL '1 day 2 hours'}. */
  private static Expression units(List<Token> tokens) {
    StringJoiner words = new StringJoiner(" ");
    List<Expression.Interval.Part> parts = new ArrayList<>();
    Iterator<Token> rest = tokens.listIterator(1);
    while (rest.hasNext()) {
      Token sign = rest.next();
      Token amount = sign.is("-") || sign.is("+") ? rest.next() : sign;
      String text =
          amount.value().replaceFirst("(?i)^\\s*interval\\s", "").replaceAll("([-+])\\s+", "$1")
              + (rest.hasNext() ? " " + rest.next().text() : "");
      Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
      do {
        String unit = part.lookingAt() ? part.group(2).replaceFirst("s$", "") : "";
        if (!UNITS.contains(unit)) {
          throw amount.error("'" + text + "' is not an interval", "write INTERVAL 3 DAYS");
        }
        Expr number = Literals.number(part.group(1), amount);
        BigDecimal size = new BigDecimal(part.group(1));
        words.add((sign.is("-") ? size.negate() : size).toPlainString()).add(unit);
        parts.add(new Expression.Interval.Part(sign.is("-") ? number.negate() : number, unit));
      } while (part.region(part.end(), text.length()).regionStart() < text.length());
    }
    return new Expression.Interval(tokens.get(0), parts, value(parts, words.toString()));
  }
}
