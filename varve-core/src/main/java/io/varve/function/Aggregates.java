package io.varve.function;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Types;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The aggregate functions. Those that are another in disguise become it, and share its upkeep. */
record Aggregates(String name, Arguments a, boolean distinct, Expr filter) {
  private record Entry(int least, int most, Function<Aggregates, Aggregation> rule) {}

  private static final Map<String, Entry> ENTRIES = new TreeMap<>();

  static {
    add("count", 0, FunctionTable.MANY, c -> c.of(Kind.COUNT, Type.BIGINT, c.a.operands()));
    add("count_if", 1, 1, Aggregates::countIf);
    add("sum", 1, 1, Aggregates::sum);
    add("avg mean", 1, 1, Aggregates::average);
    add("min", 1, 1, c -> c.extreme(Kind.MIN));
    add("max", 1, 1, c -> c.extreme(Kind.MAX));
    add("min_by", 2, 2, c -> c.extreme(Kind.MIN_BY));
    add("max_by", 2, 2, c -> c.extreme(Kind.MAX_BY));
    add("bool_and every", 1, 1, c -> c.of(Kind.MIN, Type.BOOLEAN, c.a.all(Type.BOOLEAN)));
    add("bool_or any some", 1, 1, c -> c.of(Kind.MAX, Type.BOOLEAN, c.a.all(Type.BOOLEAN)));
    add("bit_and", 1, 1, c -> c.bitwise(Kind.BIT_AND));
    add("bit_or", 1, 1, c -> c.bitwise(Kind.BIT_OR));
    add("bit_xor", 1, 1, c -> c.bitwise(Kind.BIT_XOR));
    add("first first_value any_value", 1, 2, c -> c.pick(Kind.FIRST, Kind.FIRST_NOT_NULL));
    add("last last_value", 1, 2, c -> c.pick(Kind.LAST, Kind.LAST_NOT_NULL));
    add("stddev stddev_samp std", 1, 1, c -> c.statistic(Kind.STDDEV_SAMP));
    add("stddev_pop", 1, 1, c -> c.statistic(Kind.STDDEV_POP));
    add("variance var_samp", 1, 1, c -> c.statistic(Kind.VAR_SAMP));
    add("var_pop", 1, 1, c -> c.statistic(Kind.VAR_POP));
    add("covar_samp", 2, 2, c -> c.statistic(Kind.COVAR_SAMP));
    add("covar_pop", 2, 2, c -> c.statistic(Kind.COVAR_POP));
    add("corr", 2, 2, c -> c.statistic(Kind.CORR));
    add("median", 1, 1, c -> c.percentile(0.5));
    add("percentile", 2, 2, c -> c.percentile((Double) c.a.constant(1, Type.DOUBLE)));
    add("collect_list array_agg", 1, 1, Aggregates::collect);
    add("collect_set", 1, 1, c -> new Aggregates(c.name, c.a, true, c.filter).collect());
  }

  private static void add(
      String names, int least, int most, Function<Aggregates, Aggregation> rule) {
    Pattern.compile(" ")
        .splitAsStream(names)
        .forEach(name -> ENTRIES.put(name, new Entry(least, most, rule)));
  }

  static Set<String> names() {
    return Collections.unmodifiableSet(ENTRIES.keySet());
  }

  Aggregation resolve() {
    Entry entry = ENTRIES.get(a.function());
    if (entry == null) {
      throw a.unknown();
    }
    a.expect(entry.least(), entry.most());
    a.require(!distinct || a.operands().stream().map(Expr::type).allMatch(Types::isComparable));
    return entry.rule().apply(this);
  }

  private Aggregation of(Kind kind, Type type, List<Expr> operands) {
    return new Aggregation(name, kind, operands, distinct, filter, type);
  }

  private Aggregation countIf() {
    Expr counted = new Expr.If(a.as(0, Type.BOOLEAN), Expr.of(true), Expr.nullOf(Type.BOOLEAN));
    return of(Kind.COUNT, Type.BIGINT, List.of(counted));
  }

  private Aggregation sum() {
    if (a.type(0) instanceof Type.Decimal type) {
      return of(Kind.SUM, Decimals.bounded(type.precision() + 10, type.scale()), a.operands());
    }
    return Types.isIntegral(a.type(0))
        ? of(Kind.SUM, Type.BIGINT, a.operands())
        : statistic(Kind.SUM);
  }

  private Aggregation average() {
    if (a.type(0) instanceof Type.Decimal type) {
      return of(Kind.AVG, Decimals.bounded(type.precision() + 4, type.scale() + 4), a.operands());
    }
    return Types.isIntegral(a.type(0))
        ? of(Kind.AVG, Type.DOUBLE, a.operands())
        : statistic(Kind.AVG);
  }

  private Aggregation extreme(Kind kind) {
    a.require(Types.isComparable(a.type(a.size() - 1)));
    return of(kind, a.type(0), a.operands());
  }

  private Aggregation bitwise(Kind kind) {
    a.require(Types.isIntegral(a.type(0)));
    return of(kind, a.type(0), a.operands());
  }

  private Aggregation pick(Kind any, Kind notNull) {
    boolean ignoreNulls = a.size() > 1 && (Boolean) a.constant(1, Type.BOOLEAN);
    return of(ignoreNulls ? notNull : any, a.type(0), List.of(a.get(0)));
  }

  private Aggregation statistic(Kind kind) {
    return of(
        kind,
        Type.DOUBLE,
        a.size() == 1 && a.type(0).equals(Type.TIMESTAMP)
            ? List.of(a.get(0).castTo(Type.DOUBLE))
            : a.all(Type.DOUBLE));
  }

  private Aggregation percentile(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw a.unsupported("at " + fraction, "give a fraction from 0 to 1");
    }
    return of(
        Kind.PERCENTILE,
        Type.DOUBLE,
        List.of(a.as(0, Type.DOUBLE), new Expr.Literal(fraction, Type.DOUBLE)));
  }

  private Aggregation collect() {
    return of(Kind.COLLECT, new Type.ArrayOf(a.type(0)), a.operands());
  }
}
