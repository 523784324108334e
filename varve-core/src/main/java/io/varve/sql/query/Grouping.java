package io.varve.sql.query;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/**
 * GROUP BY. Grouping sets are one aggregate over a copy of each row for each set, in which the keys
 * that the set lacks are NULL.
 *
 * @param sets empty unless the query has ROLLUP, CUBE or GROUPING SETS
 * @param isStated whether the query has the clause
 */
record Grouping(
    List<Expr> keys, List<List<Expr>> sets, boolean isStated, Placeholders placeholders) {
  private static final int MAX_SETS = 4096;

  static Grouping bind(SqlSelect select, List<Named> outputs, Names input) {
    SqlNodeList group = select.getGroup();
    Placeholders placeholders = input.context().placeholders();
    if (group == null) {
      return new Grouping(List.of(), List.of(), false, placeholders);
    }
    Transcript text = input.context().text();
    Token token = text.token(select);
    Sets binder = new Sets(outputs, input.withAliases(outputs, column -> true), token);
    Mark last = group.isEmpty() ? Mark.Flag.NONE : text.mark(group.get(group.size() - 1));
    List<List<Expr>> sets = List.of(List.of());
    boolean several = last == Mark.Flag.WITH_ROLLUP || last == Mark.Flag.WITH_CUBE;
    if (last == Mark.Flag.ALL) {
      sets =
          List.of(
              Positions.values(outputs).stream()
                  .filter(
                      value ->
                          placeholders.find(List.of(value), Deferred.Aggregated.class).isEmpty())
                  .filter(
                      value -> placeholders.find(List.of(value), Deferred.Windowed.class).isEmpty())
                  .toList());
    } else if (several) {
      sets = binder.expand(last == Mark.Flag.WITH_CUBE, group.subList(0, group.size() - 1));
    } else {
      for (SqlNode item : group) {
        sets = binder.product(sets, binder.of(item));
        several |= item.isA(Set.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS));
      }
    }
    List<Expr> keys = sets.stream().flatMap(List::stream).distinct().toList();
    SetOperations.requireComparable(keys, token);
    return new Grouping(keys, several ? sets : List.of(), true, placeholders);
  }

  /** Reads the elements of the clause, each a list of sets. */
  private record Sets(List<Named> outputs, Names names, Token token) {
    List<List<Expr>> of(SqlNode item) {
      return switch (item.getKind()) {
        case ROLLUP, CUBE ->
            expand(item.getKind() == SqlKind.CUBE, ((SqlCall) item).getOperandList());
        case GROUPING_SETS ->
            ((SqlCall) item).getOperandList().stream().flatMap(set -> of(set).stream()).toList();
        default -> List.of(keys(item));
      };
    }

    private List<Expr> keys(SqlNode item) {
      List<SqlNode> nodes = item instanceof SqlNodeList list ? list : Expressions.elements(item);
      return nodes.stream().map(node -> Ordering.key(node, outputs, names)).toList();
    }

    /** The first set has all keys, in their order. */
    List<List<Expr>> expand(boolean cube, List<SqlNode> items) {
      List<List<Expr>> sets = List.of(List.of());
      for (SqlNode item : items) {
        sets =
            cube
                ? product(sets, List.of(keys(item), List.of()))
                : Positions.concat(List.of(Positions.concat(sets.get(0), keys(item))), sets);
      }
      return sets;
    }

    List<List<Expr>> product(List<List<Expr>> left, List<List<Expr>> right) {
      if ((long) left.size() * right.size() > MAX_SETS) {
        throw Errors.unsupported(
            token, "a query of more than " + MAX_SETS + " grouping sets", "group by fewer");
      }
      return left.stream()
          .flatMap(l -> right.stream().map(r -> Positions.<Expr>concat(l, r)))
          .toList();
    }
  }

  boolean hasKey(Expr value) {
    return keys.contains(value);
  }

  /** Aggregates the stage's rows, for the expressions that will be computed from the groups. */
  void apply(Stage stage, List<Expr> values, Relation input, Token token) {
    List<Expr.Ref> calls = placeholders.find(values, Deferred.Aggregated.class);
    List<Expr> groups = new ArrayList<>(keys.stream().map(stage::lower).toList());
    List<Aggregation> aggregates = new ArrayList<>();
    calls.forEach(
        ref ->
            aggregates.add(
                Exprs.map(((Deferred.Aggregated) placeholders.get(ref)).call(), stage::lower)));
    Plan rows = stage.plan();
    if (!sets.isEmpty()) {
      List<Expr> flags = Positions.shift(Positions.refs(flags()), Positions.width(rows));
      rows = new Plan.Join(Plan.Join.Kind.INNER, rows, flags(), Expr.of(true));
      for (int i = 0; i < keys.size(); i++) {
        groups.set(i, new Expr.If(flags.get(i), groups.get(i), Expr.nullOf(groups.get(i).type())));
      }
      groups.addAll(flags);
    } else if (groups.isEmpty() && aggregates.isEmpty()) {
      aggregates.add(Aggregation.count("(rows)"));
    }
    Plan plan = new Plan.Aggregate(rows, Positions.unnamed(groups), aggregates);
    List<Expr> columns = Positions.refs(plan);
    Map<Expr, Expr> results = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      // A constant elsewhere in the query is not this key, and a function may need it constant.
      if (!(keys.get(i) instanceof Expr.Literal)) {
        results.put(keys.get(i), columns.get(i));
      }
    }
    for (int i = 0; i < calls.size(); i++) {
      results.put(calls.get(i), columns.get(groups.size() + i));
    }
    if (!sets.isEmpty()) {
      placeholders
          .find(values, Deferred.GroupingBits.class)
          .forEach(ref -> results.put(ref, bits(ref, columns)));
    }
    stage.group(plan, results, column -> ungrouped(column, input, token));
  }

  /** For each set, whether it has each key, and then its number: a set may be given twice. */
  private Plan flags() {
    List<List<Expr.Literal>> rows = new ArrayList<>();
    for (List<Expr> set : sets) {
      rows.add(
          Positions.concat(
              keys.stream().map(key -> Expr.of(set.contains(key))).toList(),
              List.of(Expr.of(rows.size()))));
    }
    return new Plan.Values(
        rows.get(0).stream().map(flag -> new Column("(set)", flag.type())).toList(), rows);
  }

  private Expr bits(Expr.Ref placeholder, List<Expr> columns) {
    List<Expr> asked = placeholders.get(placeholder).operands();
    Expr bits = Expr.of(0);
    for (Expr key : asked.isEmpty() ? keys : asked) {
      if (!hasKey(key)) {
        throw placeholders
            .token(placeholder)
            .error("grouping takes keys of GROUP BY", "give it those");
      }
      Expr bit = new Expr.If(columns.get(keys.size() + keys.indexOf(key)), Expr.of(0), Expr.of(1));
      bits = Functions.call("+", List.of(Functions.call("*", List.of(bits, Expr.of(2))), bit));
    }
    return bits;
  }

  private static VarveException ungrouped(Expr.Ref column, Relation input, Token token) {
    String name =
        input.fields().stream()
            .filter(field -> field.value().equals(column))
            .map(Relation.Field::name)
            .findFirst()
            .orElse("?");
    return token.error(
        "the column " + name + " is neither grouped nor aggregated",
        "add it to GROUP BY, or put it in an aggregate such as max(" + name + ")");
  }
}
