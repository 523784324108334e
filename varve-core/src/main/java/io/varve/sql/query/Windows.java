package io.varve.sql.query;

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
import io.varve.sql.Token;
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
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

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
  private final Transcript text;
  private final SqlWindow window;
  private final List<Expr> partition;
  private final List<SortKey> order = new ArrayList<>();

  Windows(SqlNode over, Names names) {
    this.names = names;
    text = names.context().text();
    window = over instanceof SqlWindow spelled ? resolve(spelled) : declared(text.name(over));
    Expressions expressions = new Expressions(names);
    partition = expressions.all(window.getPartitionList());
    window
        .getOrderList()
        .forEach(
            item ->
                order.add(Ordering.directed(item, expressions.bind(Ordering.undirected(item)))));
    SetOperations.requireComparable(
        Positions.concat(partition, order.stream().map(SortKey::value).toList()), text.token(over));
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

  private SqlWindow resolve(SqlWindow spelled) {
    SqlIdentifier base = spelled.getRefName();
    if (base == null) {
      return spelled;
    } else if (!spelled.getPartitionList().isEmpty()
        || !spelled.getOrderList().isEmpty()
        || spelled.getLowerBound() != null) {
      throw Errors.unsupported(text.name(base), "adding to a named window", "spell the window out");
    }
    return declared(text.name(base));
  }

  private SqlWindow declared(Token name) {
    Map<String, SqlWindow> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode node : names.windows()) {
      SqlWindow declared = (SqlWindow) node;
      known.put(text.name(requireNonNull(declared.getDeclName())).value(), declared);
    }
    SqlWindow found = known.get(name.value());
    if (found == null) {
      throw Errors.unknown(
          name, "window", name.value(), known.keySet(), "declare it in a WINDOW clause");
    } else if (found.getRefName() != null) {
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
    SqlNode lower = window.getLowerBound();
    SqlNode upper = window.getUpperBound();
    if (lower == null) {
      return Frame.DEFAULT;
    }
    Frame frame =
        new Frame(
            window.isRows() ? Frame.Unit.ROWS : Frame.Unit.RANGE,
            bound(lower, token),
            upper == null ? Optional.of(BigDecimal.ZERO) : bound(upper, token));
    if (SqlWindow.isUnboundedFollowing(lower)
        || (upper != null && SqlWindow.isUnboundedPreceding(upper))
        || frame
            .from()
            .flatMap(from -> frame.to().filter(to -> from.compareTo(to) > 0))
            .isPresent()) {
      throw token.error("the frame of this window ends before it starts", "swap its bounds");
    }
    if (!window.isRows() && (lower instanceof SqlCall || upper instanceof SqlCall)) {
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

  private Optional<BigDecimal> bound(SqlNode bound, Token token) {
    if (!(bound instanceof SqlCall call)) {
      return SqlWindow.isCurrentRow(bound) ? Optional.of(BigDecimal.ZERO) : Optional.empty();
    }
    BigDecimal offset = distance(call.operand(0), token);
    return Optional.of(call.getKind() == SqlKind.PRECEDING ? offset.negate() : offset);
  }

  /** In rows, in the sort key's own unit, or for a date or a time in microseconds. */
  private BigDecimal distance(SqlNode node, Token token) {
    if (window.isRows()) {
      return BigDecimal.valueOf(
          Expressions.whole(new Expressions(names).bind(node), token, "a bound of ROWS"));
    }
    Type key = order.size() == 1 ? order.get(0).value().type() : Type.VOID;
    if (Types.isTime(key) && text.mark(node) instanceof Mark.Interval interval) {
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
