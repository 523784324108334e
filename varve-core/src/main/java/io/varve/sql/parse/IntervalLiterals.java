package io.varve.sql.parse;

import io.varve.plan.Expr;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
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
    if (tokens.stream().anyMatch(token -> token.is("TO"))) {
      throw Errors.unsupported(tokens.get(1), "INTERVAL … TO …", "write INTERVAL 1 DAY 2 HOURS");
    }
    List<Expression.Interval.Part> parts = new ArrayList<>();
    Iterator<Token> rest = tokens.listIterator(1);
    while (rest.hasNext()) {
      Token sign = rest.next();
      Token amount = sign.is("-") || sign.is("+") ? rest.next() : sign;
      String text = amount.value() + (rest.hasNext() ? " " + rest.next().text() : "");
      Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
      do {
        String unit = part.lookingAt() ? part.group(2).replaceFirst("s$", "") : "";
        if (!UNITS.contains(unit)) {
          throw amount.error("'" + text + "' is not an interval", "write INTERVAL 3 DAYS");
        }
        Expr number = Literals.number(part.group(1), amount);
        parts.add(new Expression.Interval.Part(sign.is("-") ? number.negate() : number, unit));
      } while (part.region(part.end(), text.length()).regionStart() < text.length());
    }
    return new Expression.Interval(tokens.get(0), parts);
  }
}
