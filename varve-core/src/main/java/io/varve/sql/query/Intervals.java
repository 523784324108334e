package io.varve.sql.query;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.sql.Token;
import io.varve.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads INTERVAL literals. There is no such type, so they stay lists of amounts of units. */
final class Intervals {
  private static final Pattern INTERVAL_PART =
      Pattern.compile("\\s*([-+]?[\\d.]+)\\s+([a-z]+)\\s*");
  private static final Set<String> UNITS =
      Set.of(
          "year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond");

  private Intervals() {}

  static boolean startsPart(Cursor in, int ahead) {
    int amount = in.peek(ahead).is("-") ? ahead + 1 : ahead;
    return in.peek(amount).kind() == Kind.STRING
        || (in.peek(amount).kind() == Kind.NUMBER && unit(in.peek(amount + 1).text()).isPresent());
  }

  static Mark read(Cursor in) {
    List<Mark.Interval.Part> parts = new ArrayList<>();
    do {
      Token token = in.peek(in.sees("-") ? 1 : 0);
      boolean negative = in.accept("-");
      String text = in.next().value();
      if (unit(in.peek(0).text()).isPresent()) {
        text += " " + in.next().text();
      }
      if (in.sees("TO")) {
        throw Errors.unsupported(token, "INTERVAL … TO …", "write INTERVAL 1 DAY 2 HOURS");
      }
      Matcher part = INTERVAL_PART.matcher(text.toLowerCase(Locale.ROOT));
      do {
        if (!part.lookingAt() || unit(part.group(2)).isEmpty()) {
          throw token.error("'" + text + "' is not an interval", "write INTERVAL 3 DAYS");
        }
        Expr amount = Constants.number(part.group(1), token);
        parts.add(
            new Mark.Interval.Part(
                negative ? amount.negate() : amount, unit(part.group(2)).orElseThrow()));
      } while (part.region(part.end(), text.length()).regionStart() < text.length());
    } while (startsPart(in, 0));
    return new Mark.Interval(parts);
  }

  /** Years and months are added in one step, or the day could be cut short twice. */
  static List<Mark.Interval.Part> merged(List<Mark.Interval.Part> parts) {
    List<Mark.Interval.Part> merged = new ArrayList<>();
    List<Expr> months = new ArrayList<>();
    for (Mark.Interval.Part part : parts) {
      switch (part.unit()) {
        case "year" ->
            months.add(Functions.call("*", List.of(part.amount(), new Expr.Literal(12, Type.INT))));
        case "month" -> months.add(part.amount());
        default -> merged.add(part);
      }
    }
    months.stream()
        .reduce((a, b) -> Functions.call("+", List.of(a, b)))
        .ifPresent(sum -> merged.add(0, new Mark.Interval.Part(sum, "month")));
    return parts.size() == 1 ? parts : merged;
  }

  /** A multiple of days is precise to the second in Spark, and so makes a TIMESTAMP of a DATE. */
  static List<Mark.Interval.Part> times(List<Mark.Interval.Part> parts, Expr factor) {
    List<Mark.Interval.Part> product = new ArrayList<>();
    for (Mark.Interval.Part part : parts) {
      product.add(
          new Mark.Interval.Part(Functions.call("*", List.of(part.amount(), factor)), part.unit()));
    }
    if (parts.stream().anyMatch(part -> part.unit().matches("day|week"))) {
      product.add(new Mark.Interval.Part(Expr.of(0), "second"));
    }
    return product;
  }

  private static Optional<String> unit(String word) {
    return Optional.of(word.toLowerCase(Locale.ROOT).replaceFirst("s$", ""))
        .filter(UNITS::contains);
  }
}
