package io.varve.function;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Scalar;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Scalar functions by name. */
final class FunctionTable {
  static final int MANY = Integer.MAX_VALUE;

  private record Entry(int least, int most, Function<Arguments, Expr> rule) {}

  private final Map<String, Entry> entries = new TreeMap<>();

  /** Adds a function under each of the names, which spaces separate. */
  void add(String names, int least, int most, Function<Arguments, Expr> rule) {
    Pattern.compile(" ")
        .splitAsStream(names)
        .forEach(name -> put(name, new Entry(least, most, rule)));
  }

  /** Adds a function with one signature. */
  void add(String names, Scalar function, Type result, Type... parameters) {
    add(
        names,
        parameters.length,
        parameters.length,
        a -> new Expr.Call(function, a.as(parameters), result));
  }

  private void put(String name, Entry entry) {
    if (entries.put(name, entry) != null) {
      throw new IllegalArgumentException("two functions named " + name);
    }
  }

  Set<String> names() {
    return Collections.unmodifiableSet(entries.keySet());
  }

  Expr call(Arguments arguments) {
    Entry entry = entries.get(arguments.function());
    if (entry == null) {
      throw arguments.unknown();
    }
    arguments.expect(entry.least(), entry.most());
    return entry.rule().apply(arguments);
  }

  static Expr call(Scalar function, Type type, Expr... operands) {
    return new Expr.Call(function, List.of(operands), type);
  }

  static Expr.Literal integer(int value) {
    return new Expr.Literal(value, Type.INT);
  }
}
