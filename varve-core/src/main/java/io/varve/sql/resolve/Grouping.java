package io.varve.sql.resolve;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.GroupingElement;
import io.varve.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

  static Grouping bind(Query.Select select, List<Named> outputs, Names input) {
    Placeholders placeholders = input.context().placeholders();
    if (select.groupBy().isEmpty()) {
      return new Grouping(List.of(), List.of(), false, placeholders);
    }
    Sets binder = new Sets(outputs, input.withAliases(outputs), select.at());
    List<List<Expr>> sets = List.of(List.of());
    if (select.groupBy().size() == 1
        && select.groupBy().get(0) instanceof GroupingElement.Keys only
        && only.keys().size() == 1
        && binder.names().isKeywordAll(only.keys().get(0))) {
      sets =
          List.of(
              Positions.values(outputs).stream()
                  .filter(
                      value ->
                          placeholders.find(List.of(value), Deferred.Aggregated.class).isEmpty())
                  .filter(
                      value -> placeholders.find(List.of(value), Deferred.Windowed.class).isEmpty())
                  .toList());
    } else {
      for (GroupingElement element : select.groupBy()) {
        sets = binder.product(sets, element.accept(binder));
      }
    }
    Stream<List<Expr>> listed =
        select.groupBy().get(0) instanceof GroupingElement.Sets given
            ? given.listed().stream().map(binder::keys)
            : Stream.empty();
    List<Expr> written =
        Stream.concat(listed, sets.stream()).flatMap(List::stream).distinct().toList();
    SetOperations.requireComparable(written, select.at());
    if (select.groupBy().stream().allMatch(GroupingElement.Keys.class::isInstance)) {
      return new Grouping(written, List.of(), true, placeholders);
    }
    // A set that has a + b also has b + a, so the two must be one key.
    List<Expr> keys =
        written.stream()
            .map(key -> written.get(Equivalence.indexOf(written, key)))
            .distinct()
            .toList();
    return new Grouping(keys, sets, true, placeholders);
  }

  /** Reads the elements of the clause, each a list of sets. */
  private record Sets(List<Named> outputs, Names names, Token token)
      implements GroupingElement.Visitor<List<List<Expr>>> {
    @Override
    public List<List<Expr>> visit(GroupingElement.Keys set) {
      return List.of(keys(set));
    }

    /** The first set has all keys, in their order. So has that of a cube. */
    @Override
    public List<List<Expr>> visit(GroupingElement.Rollup rollup) {
      List<List<Expr>> sets = List.of(List.of());
      for (GroupingElement.Keys part : rollup.parts()) {
        sets = Positions.concat(List.of(Positions.concat(sets.get(0), keys(part))), sets);
      }
      return sets;
    }

    @Override
    public List<List<Expr>> visit(GroupingElement.Cube cube) {
      List<List<Expr>> sets = List.of(List.of());
      for (GroupingElement.Keys part : cube.parts()) {
        sets = product(sets, List.of(keys(part), List.of()));
      }
      return sets;
    }

    @Override
    public List<List<Expr>> visit(GroupingElement.Sets listed) {
      return listed.elements().stream().flatMap(element -> element.accept(this).stream()).toList();
    }

    private List<Expr> keys(GroupingElement.Keys set) {
      return set.keys().stream().map(node -> Ordering.key(node, outputs, names)).toList();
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

  /** Whether a value can be computed from the keys alone, as a key's field can. */
  boolean determines(Expr value) {
    return Equivalence.indexOf(keys, value) >= 0
        || (!(value instanceof Expr.Ref)
            && Exprs.operands(value).stream().allMatch(this::determines));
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
    stage.group(plan, keys, results, column -> ungrouped(column, input, token));
  }

  /** For each set, whether it has each key, and then its number: a set may be given twice. */
  private Plan flags() {
    List<List<Expr.Literal>> rows = new ArrayList<>();
    for (List<Expr> set : sets) {
      rows.add(
          Positions.concat(
              keys.stream().map(key -> Expr.of(Equivalence.indexOf(set, key) >= 0)).toList(),
              List.of(Expr.of(rows.size()))));
    }
    return new Plan.Values(
        rows.get(0).stream().map(flag -> new Column("(set)", flag.type())).toList(), rows);
  }

  private Expr bits(Expr.Ref placeholder, List<Expr> columns) {
    List<Expr> asked = placeholders.get(placeholder).operands();
    Expr bits = Expr.of(0);
    for (Expr key : asked.isEmpty() ? keys : asked) {
      int position = Equivalence.indexOf(keys, key);
      if (position < 0) {
        throw placeholders
            .token(placeholder)
            .error("grouping takes keys of GROUP BY", "give it those");
      }
      Expr bit = new Expr.If(columns.get(keys.size() + position), Expr.of(0), Expr.of(1));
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
