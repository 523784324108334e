package io.varve.function;

import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.IntervalStorage;
import io.varve.plan.LibraryFunction;
import io.varve.plan.NumberFunction;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The function table. Each method coerces its operands as Spark does, and gives Spark's result
 * type. What does not fit, or cannot be computed exactly, is a {@link VarveException} of kind
 * USAGE.
 */
public final class Functions {
  private static final FunctionTable TABLE = new FunctionTable();

  static {
    Comparisons.addTo(TABLE);
    Conditionals.addTo(TABLE);
    Arithmetic.addTo(TABLE);
    Mathematics.addTo(TABLE);
    TextFunctions.addTo(TABLE);
    PatternFunctions.addTo(TABLE);
    BinaryFunctions.addTo(TABLE);
    TimeFields.addTo(TABLE);
    TimeArithmetic.addTo(TABLE);
    TimeConversions.addTo(TABLE);
    NestedFunctions.addTo(TABLE);
    CollectionFunctions.addTo(TABLE);
    ArrayEdits.addTo(TABLE);
    HigherOrder.addTo(TABLE);
    IntervalFunctions.addTo(TABLE);
    IntervalCasts.addTo(TABLE);
    JsonFunctions.addTo(TABLE);
    FormatFunctions.addTo(TABLE);
    TextLibrary.addTo(TABLE);
    NumberLibrary.addTo(TABLE);
    TimeMaking.addTo(TABLE);
  }

  private Functions() {}

  /** In lower case, with the operators. */
  public static Set<String> scalarNames() {
    return TABLE.names();
  }

  public static Set<String> aggregateNames() {
    Set<String> names = new TreeSet<>(Aggregates.names());
    names.addAll(DerivedAggregates.names());
    return names;
  }

  /** The functions that take a lambda. */
  public static Set<String> higherOrderNames() {
    return HigherOrder.names();
  }

  /** A function whose last arguments are lambdas. */
  public static Expr call(String name, List<Expr> operands, List<Lambda> lambdas) {
    return new HigherOrder(new Arguments(name, operands), lambdas).resolve();
  }

  /**
   * What a library function gives for one row.
   *
   * @throws IllegalArgumentException if it refuses the data
   */
  public static @Nullable Object evaluate(LibraryFunction function, Invocation call) {
    return TABLE.evaluate(function, call);
  }

  /** One column of {@code json_tuple}. */
  public static Expr jsonField(Expr json, Expr name) {
    Arguments a = new Arguments("json_tuple", List.of(json, name));
    a.require(
        a.operands().stream()
            .allMatch(e -> e.type().equals(Type.STRING) || e.type().equals(Type.VOID)));
    return FunctionTable.own("json_field", json, name);
  }

  /** The interval of so many months, or else microseconds. */
  public static Expr interval(long amount, Type.Interval type) {
    return Casts.cast(Expr.of(amount), IntervalStorage.of(type), false).castTo(type);
  }

  /**
   * An aggregate as an expression over those that a plan can compute.
   *
   * @param order that of WITHIN GROUP
   * @param column gives the value of one of those
   */
  public static Expr aggregate(
      String function,
      List<Expr> operands,
      boolean distinct,
      Expr filter,
      List<SortKey> order,
      Function<Aggregation, Expr> column) {
    return new DerivedAggregates(
            new Arguments(function, operands),
            distinct,
            new Arguments("FILTER", List.of(filter)).condition(0),
            order,
            column)
        .resolve();
  }

  /** A function by its lower-case name, or an operator by its symbol or word. */
  public static Expr call(String name, List<Expr> operands) {
    return TABLE.call(new Arguments(name, operands));
  }

  /** {@code time + INTERVAL amount unit}. The unit may be plural, and in either case. */
  public static Expr addInterval(Expr time, Expr amount, String unit) {
    return Intervals.add(new Arguments("+ INTERVAL", List.of(time, amount)), unit);
  }

  /**
   * {@code CAST}, or {@code TRY_CAST}. A literal is converted at once, unless to an integer: Spark
   * narrows an integer literal that meets a decimal, and does not narrow a cast.
   */
  public static Expr cast(Expr value, Type type, boolean orNull) {
    Expr cast = Casts.cast(TimeConversions.special(value, type), type, orNull);
    return cast instanceof Expr.Literal literal && literal.value() != null && Types.isIntegral(type)
        ? new Expr.Cast(literal, type, false)
        : cast;
  }

  /** A cast that the user did not write, such as to a common type. Literals stay literals. */
  public static Expr coerce(Expr value, Type type) {
    return Casts.cast(value, type, false);
  }

  /** A searched CASE. There may be one more result than conditions, for ELSE. */
  public static Expr caseWhen(List<Expr> conditions, List<Expr> results) {
    return Conditionals.choose("CASE", conditions, results);
  }

  /** The value, or an error at run time where the condition is not TRUE. */
  public static Expr failUnless(Expr condition, Expr value, String message) {
    Expr failure = call("raise_error", List.of(Expr.of(message)));
    return caseWhen(List.of(condition), List.of(value, failure));
  }

  /** {@code x.name}, of a struct, an array of structs or a map. */
  public static Expr field(Expr structOrArray, String name) {
    return NestedFunctions.field(structOrArray, name);
  }

  /** {@code x[i]}. Arrays count from 0. */
  public static Expr item(Expr arrayOrMap, Expr index) {
    return NestedFunctions.item(new Arguments("[]", List.of(arrayOrMap, index)));
  }

  /** The type that UNION, CASE and IN bring values of these types to. */
  public static Optional<Type> commonType(List<Type> types) {
    return CommonTypes.of(types);
  }

  /** An aggregate. {@code count(*)} has no operands, and no FILTER is a filter of TRUE. */
  public static Aggregation aggregate(
      String outputName, String function, List<Expr> operands, boolean distinct, Expr filter) {
    Expr condition = new Arguments("FILTER", List.of(filter)).condition(0);
    return new Aggregates(outputName, new Arguments(function, operands), distinct, condition)
        .resolve();
  }

  /** What AVG gives for integers or decimals, from their DECIMAL sum and BIGINT count. */
  public static Expr average(Expr exactSum, Expr count, Type resultType) {
    Type operands = resultType instanceof Type.Decimal ? exactSum.type() : resultType;
    Type divisor = resultType instanceof Type.Decimal ? count.type() : resultType;
    return new Expr.Call(
        NumberFunction.TRY_DIVIDE,
        List.of(exactSum.castTo(operands), count.castTo(divisor)),
        resultType);
  }
}
