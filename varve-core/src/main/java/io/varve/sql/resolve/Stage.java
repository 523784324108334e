package io.varve.sql.resolve;

import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import io.varve.sql.lex.Token;
import io.varve.sql.rewrite.Conditions;
import io.varve.sql.rewrite.Decorrelation;
import io.varve.sql.rewrite.Subquery;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.QueryLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The rows of one SELECT while its operators are stacked up. Until they are grouped, an operator
 * only appends columns, so expressions that were lowered earlier stay valid.
 */
final class Stage {
  private final Placeholders placeholders;
  private final Map<Expr, Expr> computed = new HashMap<>();
  private Plan plan;
  private int subqueries;
  private List<Expr> computedKeys = List.of();
  private Function<Expr.Ref, Expr> columns = column -> column;

  Stage(Plan plan, Context context) {
    this.plan = plan;
    placeholders = context.placeholders();
  }

  /** For the right side of a join, whose condition counts from the left side's first column. */
  Stage shiftedBy(int offset) {
    columns = column -> Positions.shift(column, -offset);
    return this;
  }

  Plan plan() {
    return plan;
  }

  /** From here on, only these results can be read, and no column of the input. */
  void group(
      Plan aggregate,
      List<Expr> keys,
      Map<Expr, Expr> results,
      Function<Expr.Ref, VarveException> refusal) {
    plan = aggregate;
    computedKeys = keys.stream().filter(key -> !Exprs.operands(key).isEmpty()).toList();
    computed.clear();
    computed.putAll(results);
    columns =
        column -> {
          throw refusal.apply(column);
        };
  }

  /** The expression over {@link #plan}, to which its subqueries are joined for that. */
  Expr lower(Expr expr) {
    Expr known = computed.isEmpty() ? null : computed.get(expr);
    if (known != null) {
      return known;
    } else if (expr instanceof Expr.Ref ref) {
      return ref.isPlaceholder() ? placeholder(ref) : columns.apply(ref);
    }
    int key = Equivalence.indexOf(computedKeys, expr);
    return key < 0 ? Exprs.mapOperands(expr, this::lower) : lower(computedKeys.get(key));
  }

  /** The rows with just these columns. */
  Plan project(List<Named> outputs) {
    List<Named> lowered =
        outputs.stream().map(each -> lower(each.value()).as(each.name())).toList();
    return plan.project(lowered);
  }

  private Expr placeholder(Expr.Ref ref) {
    Deferred value = placeholders.get(ref);
    if (value instanceof Deferred.Parameter) {
      return ref;
    } else if (value instanceof Deferred.Nested nested) {
      Subquery query = toJoin(nested, ref);
      Decorrelation.Valued joined =
          nested.exists() ? Decorrelation.exists(plan, query) : Decorrelation.scalar(plan, query);
      plan = joined.plan();
      computed.put(ref, joined.value());
      return joined.value();
    }
    Token name = placeholders.token(ref);
    if (value instanceof Deferred.Unreadable unreadable) {
      throw Errors.unsupported(
          name,
          "reading the VARIANT column " + unreadable.column(),
          "name the other columns, or write * EXCEPT and this one");
    }
    String where =
        value instanceof Deferred.Aggregated
            ? "an aggregate belongs in the select list, HAVING or ORDER BY, and not in another aggregate"
            : value instanceof Deferred.GroupingBits
                ? "it needs ROLLUP, CUBE or GROUPING SETS"
                : "compute it in the select list of a subquery; QUALIFY filters by a window function";
    throw name.error(name.text() + " is not allowed here", where);
  }

  private Subquery toJoin(Deferred.Nested nested, Expr.Ref ref) {
    QueryLimits.requireFewJoins(++subqueries, placeholders.token(ref));
    return nested.query().mapArguments(this::lower);
  }

  /** Keeps the rows for which the condition is TRUE. EXISTS and its negation become joins. */
  void filter(Expr condition) {
    List<Expr> conjuncts = Exprs.conjuncts(Conditions.whenTrue(condition));
    List<Expr> plain =
        conjuncts.stream()
            .filter(c -> placeholders.find(List.of(c), Deferred.Nested.class).isEmpty())
            .toList();
    keep(Expr.all(plain));
    for (Expr conjunct : conjuncts) {
      boolean negated = Exprs.isCall(conjunct, Operator.NOT);
      if ((negated ? Exprs.operands(conjunct).get(0) : conjunct) instanceof Expr.Ref ref
          && ref.isPlaceholder()
          && !computed.containsKey(ref)
          && placeholders.get(ref) instanceof Deferred.Nested nested
          && nested.exists()) {
        Subquery query = toJoin(nested, ref);
        plan =
            Decorrelation.join(
                negated ? Plan.Join.Kind.ANTI : Plan.Join.Kind.SEMI, plan, query, Expr.of(true));
      } else if (!plain.contains(conjunct)) {
        keep(conjunct);
      }
    }
  }

  private void keep(Expr condition) {
    Expr lowered = lower(condition);
    plan = plan.filter(lowered);
  }

  /** Runs the generators that the expressions use. */
  void explode(List<Expr> values) {
    Map<List<Object>, Integer> starts = new HashMap<>();
    for (Expr.Ref ref : placeholders.find(values, Deferred.Exploded.class)) {
      Deferred.Exploded column = (Deferred.Exploded) placeholders.get(ref);
      Expr collection = lower(column.collection());
      int start =
          starts.computeIfAbsent(
              List.of(collection, column.outer()), unused -> Positions.width(plan));
      if (start == Positions.width(plan)) {
        plan = new Plan.Explode(plan, collection, column.outer());
      }
      computed.put(ref, new Expr.Ref(start + column.column(), ref.type()));
    }
  }

  /** Computes the window functions that the expressions use, one operator for each window. */
  void window(List<Expr> values) {
    List<Expr.Ref> waiting = new ArrayList<>(placeholders.find(values, Deferred.Windowed.class));
    while (!waiting.isEmpty()) {
      List<Expr.Ref> ready =
          waiting.stream()
              .filter(
                  ref ->
                      Collections.disjoint(
                          waiting,
                          placeholders.find(windowed(ref).operands(), Deferred.Windowed.class)))
              .toList();
      Deferred.Windowed first = windowed(ready.get(0));
      List<Expr.Ref> refs =
          ready.stream()
              .filter(
                  ref ->
                      windowed(ref).partition().equals(first.partition())
                          && windowed(ref).order().equals(first.order()))
              .toList();
      List<Expr> partition = first.partition().stream().map(this::lower).toList();
      List<SortKey> order = Exprs.map(first.order(), this::lower);
      List<WindowCall> calls =
          refs.stream().map(ref -> windowed(ref).call().map(this::lower)).toList();
      int width = Positions.width(plan);
      plan = new Plan.Window(plan, partition, order, calls);
      for (Expr.Ref ref : refs) {
        computed.put(ref, new Expr.Ref(width++, ref.type()));
      }
      waiting.removeAll(refs);
    }
  }

  private Deferred.Windowed windowed(Expr.Ref ref) {
    return (Deferred.Windowed) placeholders.get(ref);
  }
}
