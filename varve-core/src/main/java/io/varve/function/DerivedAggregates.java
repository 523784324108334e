package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.BOOLEAN;
import static io.varve.Type.DOUBLE;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.transform;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.IntervalStorage;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The aggregates that are expressions over {@link Aggregates}, and so are kept up to date as those
 * are.
 *
 * @param order that of WITHIN GROUP
 * @param column gives the value of an aggregate that a plan computes
 */
record DerivedAggregates(
    Arguments a,
    boolean distinct,
    Expr passes,
    List<SortKey> order,
    Function<Aggregation, Expr> column) {
  private record Entry(int least, int most, Function<DerivedAggregates, Expr> rule) {}

  private static final Map<String, Entry> ENTRIES = new TreeMap<>();
  private static final Set<String> ORDERED =
      Set.of("percentile_cont", "percentile_disc", "mode", "listagg", "string_agg");

  static {
    add("percentile_approx approx_percentile", 2, 3, DerivedAggregates::approximate);
    add("percentile_cont", 1, 1, c -> c.percentile(c.sortKey(), 0, OrderedValues::interpolated));
    add("percentile_disc", 1, 1, c -> c.percentile(c.sortKey(), 0, OrderedValues::discrete));
    add("mode", 0, 2, DerivedAggregates::mode);
    add("listagg string_agg", 1, 2, DerivedAggregates::list);
    add("skewness", 1, 1, c -> OrderedValues.moment(c.sorted(c.a.as(0, DOUBLE)), 3));
    add("kurtosis", 1, 1, c -> OrderedValues.moment(c.sorted(c.a.as(0, DOUBLE)), 4));
    add("try_sum", 1, 1, DerivedAggregates::trySum);
    add(
        "try_avg",
        1,
        1,
        c ->
            c.a.type(0) instanceof Type.Interval
                ? apply("try_divide", c.trySum(), c.of("count", c.a.get(0)))
                : c.of("avg", c.summable()));
    add("regr_count", 2, 2, c -> c.pairs().of("count", c.a.number(0)));
    add("regr_avgx", 2, 2, c -> c.pairs().of("avg", c.a.number(1)));
    add("regr_avgy", 2, 2, c -> c.pairs().of("avg", c.a.number(0)));
    add("regr_sxx", 2, 2, c -> c.pairs().products(1, 1));
    add("regr_syy", 2, 2, c -> c.pairs().products(0, 0));
    add("regr_sxy", 2, 2, c -> c.pairs().products(0, 1));
    add("regr_slope", 2, 2, c -> c.pairs().slope());
    add("regr_intercept", 2, 2, c -> c.pairs().intercept());
    add("regr_r2", 2, 2, c -> c.pairs().fit());
  }

  private static void add(
      String names, int least, int most, Function<DerivedAggregates, Expr> rule) {
    Pattern.compile(" ")
        .splitAsStream(names)
        .forEach(name -> ENTRIES.put(name, new Entry(least, most, rule)));
  }

  static Set<String> names() {
    return Collections.unmodifiableSet(ENTRIES.keySet());
  }

  Expr resolve() {
    String name = a.function();
    if (!order.isEmpty() && !ORDERED.contains(name)) {
      throw a.unsupported("with WITHIN GROUP", "leave the clause out");
    }
    Entry entry = ENTRIES.get(name);
    if (entry != null) {
      a.expect(entry.least(), entry.most());
      return entry.rule().apply(this);
    }
    boolean interval =
        a.size() > 0 && a.type(0) instanceof Type.Interval && Types.isComparable(a.type(0));
    if (name.equals("percentile")
        && a.size() > 1
        && a.size() < 4
        && (interval || a.size() == 3 || a.type(1) instanceof Type.ArrayOf)) {
      return percentile(SortKey.ascending(a.get(0)), 1, OrderedValues::interpolated);
    } else if (interval && a.size() == 1 && name.equals("median")) {
      return with(a.with(a.get(0), new Expr.Literal(0.5, DOUBLE)))
          .percentile(SortKey.ascending(a.get(0)), 1, OrderedValues::interpolated);
    } else if (interval && a.size() == 1 && name.matches("sum|avg|mean")) {
      return name.equals("sum")
          ? total(false)
          : apply("try_divide", total(false), of("count", a.get(0)));
    }
    return of(name, a.operands().toArray(Expr[]::new));
  }

  private DerivedAggregates with(Arguments others) {
    return new DerivedAggregates(others, distinct, passes, order, column);
  }

  private Expr of(String function, Expr... operands) {
    return column.apply(
        new Aggregates(function, new Arguments(function, List.of(operands)), distinct, passes)
            .resolve());
  }

  private Expr sorted(Expr value) {
    a.require(Types.isComparable(value.type()));
    return column.apply(
        new Aggregation(
            a.function(),
            Aggregation.Kind.SORTED,
            List.of(value),
            distinct,
            passes,
            new Type.ArrayOf(value.type())));
  }

  private Expr sorted(SortKey key) {
    return key.descending() ? apply("reverse", sorted(key.value())) : sorted(key.value());
  }

  private SortKey sortKey() {
    if (order.size() != 1 || distinct) {
      throw VarveException.usage(
          a.function() + " needs one sort key, and no DISTINCT",
          "add WITHIN GROUP (ORDER BY value)");
    }
    return order.get(0);
  }

  /** The sum of intervals, or of whole numbers. */
  private Expr total(boolean orNull) {
    Type type = a.type(0) instanceof Type.Interval ? a.type(0) : BIGINT;
    return Casts.cast(
            of("sum", IntervalCasts.stored(a.get(0)).castTo(new Type.Decimal(20, 0))),
            IntervalStorage.of(type),
            orNull)
        .castTo(type);
  }

  private Expr trySum() {
    return Types.isIntegral(a.type(0))
            || (a.type(0) instanceof Type.Interval && Types.isComparable(a.type(0)))
        ? total(true)
        : of("sum", summable());
  }

  private Expr summable() {
    if (a.type(0) instanceof Type.Decimal type
        && type.precision() + 10 > Type.Decimal.MAX_PRECISION) {
      throw a.unsupported("of " + type, "cast it to at most 28 digits");
    }
    return a.get(0);
  }

  /**
   * At the fraction, or each of the array of them, that an operand gives. A frequency may follow
   * that.
   */
  private Expr percentile(SortKey key, int fractions, BiFunction<Expr, Double, Expr> pick) {
    Expr number = a.with(IntervalCasts.stored(key.value())).as(0, DOUBLE);
    Expr values =
        a.size() > fractions + 1
            ? repeated(number, a.as(fractions + 1, BIGINT))
            : sorted(new SortKey(number, key.descending(), false));
    return atFractions(
        values,
        fractions,
        (all, fraction) ->
            key.value().type() instanceof Type.Interval type
                ? pick.apply(all, fraction).castTo(IntervalStorage.of(type)).castTo(type.widest())
                : pick.apply(all, fraction));
  }

  private Expr repeated(Expr value, Expr frequency) {
    return apply(
        "flatten",
        transform(
            sorted(
                when(
                    value.isNotNull().and(frequency.isNotNull()),
                    apply("struct", value, frequency))),
            pair ->
                Functions.failUnless(
                    Expr.of(0).atMost(ArrayEdits.part(pair, 1)),
                    apply("array_repeat", ArrayEdits.part(pair, 0), ArrayEdits.part(pair, 1)),
                    "percentile has a negative frequency")));
  }

  private Expr atFractions(Expr values, int i, BiFunction<Expr, Double, Expr> pick) {
    boolean several = a.type(i) instanceof Type.ArrayOf;
    List<?> fractions =
        several
            ? (List<?>) a.constant(i, new Type.ArrayOf(DOUBLE))
            : List.of(a.constant(i, DOUBLE));
    if (!fractions.stream()
        .map(Double.class::cast)
        .allMatch(fraction -> fraction >= 0 && fraction <= 1)) {
      throw a.unsupported("at " + fractions, "give fractions from 0 to 1");
    }
    return let(
        values,
        all -> {
          List<Expr> picked =
              fractions.stream().map(fraction -> pick.apply(all, (Double) fraction)).toList();
          return when(
              ArrayEdits.isEmpty(all).not(),
              several ? Functions.call("array", picked) : picked.get(0));
        });
  }

  /** The exact value, which meets any accuracy. */
  private Expr approximate() {
    a.require(a.size() == 2 || (Long) a.constant(2, BIGINT) > 0);
    return atFractions(
        sorted(
            Types.isTime(a.type(0)) || a.type(0) instanceof Type.Interval ? a.get(0) : a.number(0)),
        1,
        OrderedValues::discrete);
  }

  private Expr mode() {
    a.require(
        (a.size() == 0) != order.isEmpty()
            && (a.size() < 2 || a.constant(1, BOOLEAN) instanceof Boolean));
    return OrderedValues.mode(sorted(a.size() == 0 ? sortKey() : SortKey.ascending(a.get(0))));
  }

  private Expr list() {
    if (a.type(0).equals(Type.BINARY)) {
      Expr charset = Expr.of("ISO-8859-1");
      List<SortKey> keys =
          Exprs.map(order, key -> key.equals(a.get(0)) ? apply("decode", key, charset) : key);
      return apply(
          "encode",
          new DerivedAggregates(
                  new Arguments(
                      a.function(),
                      a.all(Type.BINARY).stream()
                          .map(bytes -> apply("decode", bytes, charset))
                          .toList()),
                  distinct,
                  passes,
                  keys,
                  column)
              .list(),
          charset);
    }
    Expr value = a.text(0);
    Expr separator =
        a.size() == 1 || Constants.fold(a.text(1)).equals(Expr.nullOf(STRING))
            ? Expr.of("")
            : Expr.of(a.constantText(1));
    if (distinct && !order.stream().allMatch(key -> key.value().equals(a.get(0)))) {
      throw a.unsupported("of DISTINCT values in the order of others", "order by the value itself");
    }
    Expr values = order.isEmpty() ? of("collect_list", value) : inOrder(value);
    return let(
        values, all -> when(ArrayEdits.isEmpty(all).not(), apply("array_join", all, separator)));
  }

  private Expr inOrder(Expr value) {
    Expr structs =
        sorted(
            when(
                value.isNotNull(),
                Functions.call(
                    "struct",
                    Positions.concat(
                        order.stream().map(SortKey::value).toList(), List.of(value)))));
    for (int i = order.size() - 1; i >= 0; i--) {
      structs = OrderedValues.sortedBy(structs, i, order.get(i));
    }
    return transform(structs, struct -> ArrayEdits.part(struct, order.size()));
  }

  /** The same over the rows in which neither operand is NULL. */
  private DerivedAggregates pairs() {
    a.require(!distinct);
    return new DerivedAggregates(
        a, false, passes.and(a.get(0).isNotNull()).and(a.get(1).isNotNull()), order, column);
  }

  private Expr covariance(int i, int j) {
    return i == j ? of("var_pop", a.get(i)) : of("covar_pop", a.get(i), a.get(j));
  }

  private Expr products(int i, int j) {
    return apply("*", covariance(i, j), of("count", a.get(0)));
  }

  private Expr slope() {
    return apply("try_divide", covariance(0, 1), covariance(1, 1));
  }

  private Expr intercept() {
    return apply("-", of("avg", a.as(0, DOUBLE)), apply("*", slope(), of("avg", a.as(1, DOUBLE))));
  }

  private Expr fit() {
    Expr explained = apply("try_divide", apply("*", slope(), covariance(0, 1)), covariance(0, 0));
    return when(slope().isNotNull(), explained.orElse(new Expr.Literal(1.0, DOUBLE)));
  }
}
