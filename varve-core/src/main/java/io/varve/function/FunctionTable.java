package io.varve.function;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.plan.Expr;
import io.varve.plan.LibraryFunction;
import io.varve.plan.Scalar;
import java.time.DateTimeException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scalar functions by name. */
final class FunctionTable {
  static final int MANY = Integer.MAX_VALUE;

  private record Entry(int least, int most, Function<Arguments, Expr> rule) {}

  /** What a {@link LibraryFunction} computes. */
  interface Implementation {
    @Nullable Object apply(Invocation call);
  }

  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<String, Implementation> library = new HashMap<>();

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

  /**
   * Adds a function that Java computes. The parameters after the least number of them are optional.
   */
  void add(
      String name, Type result, int least, List<Type> parameters, Implementation implementation) {
    Scalar function = implement(name, implementation);
    add(
        name,
        least,
        parameters.size(),
        a -> new Expr.Call(function, a.as(parameters.toArray(Type[]::new)), result));
  }

  /** A library function that gives NULL if an operand is NULL. */
  Scalar implement(String name, Implementation implementation) {
    return implementWithNulls(
        name, call -> call.values().contains(null) ? null : implementation.apply(call));
  }

  Scalar implementWithNulls(String name, Implementation implementation) {
    library.put(name, implementation);
    return new LibraryFunction(name);
  }

  /** The same function, with NULL for the data that it refuses. */
  static Implementation orNull(Implementation implementation) {
    return call -> {
      try {
        return implementation.apply(call);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException refused) {
        return null;
      }
    };
  }

  @Nullable Object evaluate(LibraryFunction function, Invocation call) {
    try {
      return requireNonNull(library.get(function.name())).apply(call);
    } catch (ArithmeticException | DateTimeException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          function.name().replace(LibraryFunction.OWN, "")
              + " fails on "
              + call.values()
              + ": "
              + e.getMessage(),
          e);
    }
  }

  /** Calls one of Varve's own library functions, with its operands as text. */
  static Expr own(String name, Expr... operands) {
    return new Expr.Call(
        new LibraryFunction(LibraryFunction.OWN + name),
        Stream.of(operands).map(operand -> Casts.cast(operand, Type.STRING, false)).toList(),
        Type.STRING);
  }

  /** Calls another function of the table. */
  static Expr apply(String function, Expr... operands) {
    return Functions.call(function, List.of(operands));
  }

  /** The value where the condition is TRUE, and otherwise NULL. */
  static Expr when(Expr condition, Expr value) {
    return new Expr.If(condition, value, Expr.nullOf(value.type()));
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
