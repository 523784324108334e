package io.varve.function;

import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import java.util.ArrayList;
import java.util.List;

/** Functions that choose among their operands. */
final class Conditionals {
  private Conditionals() {}

  static void addTo(FunctionTable table) {
    table.add("coalesce", 1, MANY, Conditionals::coalesce);
    table.add("nvl ifnull", 2, 2, Conditionals::coalesce);
    table.add("zeroifnull", 1, 1, a -> coalesce(a.with(a.get(0), integer(0))));
    table.add("if", 3, 3, a -> choose("if", List.of(a.get(0)), a.from(1).operands()));
    table.add(
        "nvl2", 3, 3, a -> choose("nvl2", List.of(a.get(0).isNotNull()), a.from(1).operands()));
    table.add("nullif", 2, 2, Conditionals::nullIf);
    table.add("nullifzero", 1, 1, a -> nullIf(a.with(a.get(0), integer(0))));
    table.add("isnan", NumberFunction.IS_NAN, Type.BOOLEAN, Type.DOUBLE);
    table.add("nanvl", 2, 2, Conditionals::nanValue);
    table.add("raise_error", Operator.FAIL, Type.VOID, Type.STRING);
    table.add("assert_true", 1, 2, Conditionals::assertTrue);
  }

  static Expr choose(String function, List<Expr> conditions, List<Expr> results) {
    List<Expr> values = new Arguments(function, results).unified();
    Arguments tests = new Arguments(function, conditions);
    Expr rest =
        values.size() > tests.size() ? values.get(tests.size()) : Expr.nullOf(values.get(0).type());
    for (int i = tests.size() - 1; i >= 0; i--) {
      rest = new Expr.If(tests.condition(i), values.get(i), rest);
    }
    return rest;
  }

  private static Expr coalesce(Arguments a) {
    List<Expr> values = a.unified();
    return new Expr.Call(Operator.COALESCE, values, values.get(0).type());
  }

  private static Expr nullIf(Arguments a) {
    Expr.Call equal = (Expr.Call) Comparisons.equal(a);
    // The operand is needed twice only where it is compared in another type.
    return equal.operands().get(0).type().equals(a.type(0))
        ? new Expr.Call(Operator.NULL_IF, equal.operands(), a.type(0))
        : new Expr.If(equal, Expr.nullOf(a.type(0)), a.get(0));
  }

  private static Expr nanValue(Arguments a) {
    boolean floats =
        a.type(0).equals(Type.FLOAT)
            && (a.type(1).equals(Type.FLOAT) || a.type(1).equals(Type.VOID));
    List<Expr> both = a.all(floats ? Type.FLOAT : Type.DOUBLE);
    return new Expr.If(
        call(NumberFunction.IS_NAN, Type.BOOLEAN, a.as(0, Type.DOUBLE)), both.get(1), both.get(0));
  }

  private static Expr assertTrue(Arguments a) {
    Expr message = a.size() > 1 ? a.text(1) : Expr.of("the condition of assert_true is not true");
    return new Expr.If(
        a.condition(0), Expr.nullOf(Type.VOID), call(Operator.FAIL, Type.VOID, message));
  }

  /** A value, pairs of what it may be and what that gives, and perhaps what anything else gives. */
  static Expr decode(Arguments a) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 1; i + 1 < a.size(); i += 2) {
      conditions.add(FunctionTable.apply("<=>", a.get(0), a.get(i)));
      results.add(a.get(i + 1));
    }
    results.add(a.size() % 2 == 0 ? a.get(a.size() - 1) : Expr.nullOf(Type.VOID));
    return choose("decode", conditions, results);
  }
}
