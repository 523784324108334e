package io.varve.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import io.varve.plan.WindowCall.Kind;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.SortItem;
import io.varve.sql.syntax.WindowSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Binds an OVER clause, and the function before it. */
final class Windows {
  private static final Map<String, Kind> FUNCTIONS = kinds();
  private static final Map<String, Long> MICROS =
      Map.of(
          "week",
          604_800_000_000L,
          "day",
          86_400_000_000L,
          "hour",
          3_600_000_000L,
          "minute",
          60_000_000L,
          "second",
          1_000_000L,
          "millisecond",
          1_000L,
          "microsecond",
          1L);

  private final Names names;
  private final WindowSpec window;
  private final List<Expr> partition;
  private final List<SortKey> order = new ArrayList<>();

  Windows(WindowSpec over, Names names) {
    this.names = names;
    window = over.reference().map(name -> declared(name, names)).orElse(over);
    Expressions expressions = new Expressions(names);
    partition = expressions.all(window.partition());
    for (SortItem item : window.order()) {
      order.add(new SortKey(expressions.bind(item.value()), item.descending(), item.nullsFirst()));
    }
    SetOperations.requireComparable(
        Positions.concat(partition, order.stream().map(SortKey::value).toList()), over.at());
  }

  private static Map<String, Kind> kinds() {
    Map<String, Kind> kinds =
        new HashMap<>(Map.of("first", Kind.FIRST_VALUE, "last", Kind.LAST_VALUE));
    EnumSet.complementOf(EnumSet.of(Kind.AGGREGATE))
        .forEach(kind -> kinds.put(kind.name().toLowerCase(Locale.ROOT), kind));
    return Map.copyOf(kinds);
  }

  static Set<String> functions() {
    return FUNCTIONS.keySet();
  }

  static boolean isFunction(String name) {
    return FUNCTIONS.containsKey(name);
  }

  private static WindowSpec declared(Token name, Names names) {
    Map<String, WindowSpec> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names.windows().forEach(declared -> known.put(declared.name().value(), declared.window()));
    WindowSpec found = known.get(name.value());
    if (found == null) {
      throw Errors.unknown(
          name, "window", name.value(), known.keySet(), "declare it in a WINDOW clause");
    } else if (found.reference().isPresent()) {
      throw Errors.unsupported(name, "a window that names another", "spell the window out");
    }
    return found;
  }

  Expr aggregate(Aggregation call, Token token) {
    if (call.distinct()) {
      throw Errors.unsupported(
          token, "DISTINCT in a window function", "aggregate in a subquery, and join to it");
    }
    return defer(WindowCall.of(call, frame(token)), token);
  }

  Expr function(String name, List<Expr> given, boolean ignoreNulls, Token token) {
    Kind kind = requireNonNull(FUNCTIONS.get(name));
    boolean framed = kind == Kind.FIRST_VALUE || kind == Kind.LAST_VALUE || kind == Kind.NTH_VALUE;
    boolean offset = kind == Kind.LAG || kind == Kind.LEAD;
    int least = kind == Kind.NTH_VALUE ? 2 : framed || offset || kind == Kind.NTILE ? 1 : 0;
    int most = offset ? 3 : framed ? 2 : least;
    if (given.size() < least || given.size() > most) {
      throw token.error(
          name + " cannot take " + given.size() + " arguments",
          "give it " + least + (most > least ? " to " + most : ""));
    } else if (order.isEmpty() && (!framed || kind == Kind.NTH_VALUE)) {
      throw token.error(name + " needs an ordered window", "add ORDER BY to its OVER");
    } else if (ignoreNulls && !framed && !offset) {
      throw token.error(name + " does not take IGNORE NULLS", "leave it out");
    }
    List<Expr> operands = new ArrayList<>(given);
    boolean ignore = ignoreNulls;
    if (kind == Kind.NTILE || kind == Kind.NTH_VALUE) {
      if (Expressions.whole(given.get(least - 1), token, "the count of " + name) < 1) {
        throw token.error("the count of " + name + " must be positive", "give 1 or more");
      }
    } else if (framed && given.size() == 2) {
      if (!(operands.remove(1) instanceof Expr.Literal flag
          && flag.value() instanceof Boolean set)) {
        throw token.error(
            "the second argument of " + name + " must be TRUE or FALSE", "write one of them");
      }
      ignore |= set;
    } else if (offset && given.size() > 1) {
      operands.set(1, Expr.of(Expressions.whole(given.get(1), token, "the offset of " + name)));
      if (given.size() > 2) {
        operands.set(
            2, Errors.at(token, () -> SetOperations.widen(given.get(2), given.get(0).type())));
      }
    }
    Type type =
        framed || offset
            ? given.get(0).type()
            : kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST ? Type.DOUBLE : Type.INT;
    return defer(
        new WindowCall(
            name,
            kind,
            operands,
            type,
            framed ? frame(token) : Frame.DEFAULT,
            ignore,
            Optional.empty()),
        token);
  }

  private Expr defer(WindowCall call, Token token) {
    return names
        .context()
        .placeholders()
        .add(new Deferred.Windowed(partition, List.copyOf(order), call), call.type(), token);
  }

  private Frame frame(Token token) {
    if (window.frame().isEmpty()) {
      return Frame.DEFAULT;
    }
    boolean rows = window.frame().get().rows();
    WindowSpec.Bound start = window.frame().get().start();
    WindowSpec.Bound end = window.frame().get().end();
    Frame frame =
        new Frame(
            rows ? Frame.Unit.ROWS : Frame.Unit.RANGE,
            bound(start, rows, token),
            bound(end, rows, token));
    if (start.isUnbounded(WindowSpec.Side.FOLLOWING)
        || end.isUnbounded(WindowSpec.Side.PRECEDING)
        || frame
            .from()
            .flatMap(from -> frame.to().filter(to -> from.compareTo(to) > 0))
            .isPresent()) {
      throw token.error("the frame of this window ends before it starts", "swap its bounds");
    }
    if (!rows && (start.offset().isPresent() || end.offset().isPresent())) {
      SortKey key = order.get(0);
      if (Types.isTime(key.value().type())) {
        Expr micros =
            Functions.call(
                "unix_micros", List.of(SetOperations.widen(key.value(), Type.TIMESTAMP)));
        order.set(0, new SortKey(micros, key.descending(), key.nullsFirst()));
      }
    }
    return frame;
  }

  /** Empty for UNBOUNDED. */
  private Optional<BigDecimal> bound(WindowSpec.Bound bound, boolean rows, Token token) {
    Optional<BigDecimal> offset = bound.offset().map(node -> distance(node, rows, token));
    return switch (bound.side()) {
      case PRECEDING -> offset.map(BigDecimal::negate);
      case CURRENT -> Optional.of(BigDecimal.ZERO);
      case FOLLOWING -> offset;
    };
  }

  /** In rows, in the sort key's own unit, or for a date or a time in microseconds. */
  private BigDecimal distance(Expression node, boolean rows, Token token) {
    if (rows) {
      return BigDecimal.valueOf(
          Expressions.whole(new Expressions(names).bind(node), token, "a bound of ROWS"));
    }
    Type key = order.size() == 1 ? order.get(0).value().type() : Type.VOID;
    if (Types.isTime(key) && node instanceof Expression.Interval interval) {
      return interval.parts().stream()
          .map(part -> micros(part.amount(), part.unit(), token))
          .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
    Expr amount = new Expressions(names).bind(node);
    if (key.equals(Type.DATE) || Types.isIntegral(key)) {
      long whole = Expressions.whole(amount, token, "a bound of RANGE over " + key);
      return key.equals(Type.DATE) ? micros(amount, "day", token) : BigDecimal.valueOf(whole);
    } else if (key instanceof Type.Decimal || Types.isFloating(key)) {
      return number(amount, token);
    }
    throw token.error(
        "RANGE with an offset needs one sort key: a number, or a time with an INTERVAL",
        "order by one, or use ROWS");
  }

  private static BigDecimal micros(Expr amount, String unit, Token token) {
    Long micros = MICROS.get(unit);
    if (micros == null) {
      throw Errors.unsupported(
          token, "a RANGE of months or years", "use days, or order by a month's number");
    }
    return number(amount, token).multiply(BigDecimal.valueOf(micros));
  }

  private static BigDecimal number(Expr amount, Token token) {
    if (amount instanceof Expr.Literal literal && literal.value() instanceof Number number) {
      return new BigDecimal(number.toString());
    }
    throw token.error("a bound of RANGE must be a number", "write it out as one");
  }
}
