package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SortItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY, LIMIT and OFFSET, and the last projection, which they and DISTINCT surround.
 *
 * @param tokens where each key stands
 */
record Ordering(List<SortKey> keys, List<Token> tokens, long offset, OptionalLong limit) {
  static Ordering bind(Query.@Nullable Ordered order, List<Named> outputs, Names input) {
    List<SortKey> keys = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    if (order == null) {
      return new Ordering(keys, tokens, 0, OptionalLong.empty());
    }
    Names names = input.withOutputs(outputs, column -> false, List.of());
    for (SortItem item : order.keys()) {
      Expression node = item.value();
      List<Expr> values =
          keys.isEmpty() && names.isKeywordAll(node)
              ? Positions.values(outputs)
              : List.of(key(node, outputs, names));
      SetOperations.requireComparable(values, node.at());
      for (Expr value : values) {
        keys.add(new SortKey(value, item.descending(), item.nullsFirst()));
        tokens.add(node.at());
      }
    }
    return new Ordering(
        keys, tokens, count(order.offset(), names).orElse(0), count(order.limit(), names));
  }

  /** An expression, or an output by its position. */
  static Expr key(Expression node, List<Named> outputs, Names names) {
    Expr value = new Expressions(names).bind(node);
    if (node instanceof Expression.Literal
        && value instanceof Expr.Literal literal
        && literal.value() instanceof Integer position) {
      if (position < 1 || position > outputs.size()) {
        throw node.at()
            .error(
                "there is no column " + position + " in the select list",
                "use 1 to " + outputs.size());
      }
      return outputs.get(position - 1).value();
    }
    return value;
  }

  private static OptionalLong count(Optional<Expression> node, Names names) {
    if (node.isEmpty()) {
      return OptionalLong.empty();
    }
    Token token = node.get().at();
    long rows =
        Expressions.whole(new Expressions(names).bind(node.get()), token, "LIMIT or OFFSET");
    if (rows < 0) {
      throw token.error(rows + " is not a number of rows", "give 0 or more");
    }
    return OptionalLong.of(rows);
  }

  List<Expr> values() {
    return keys.stream().map(SortKey::value).toList();
  }

  Plan apply(Stage stage, List<Named> outputs, boolean distinct) {
    List<Named> columns =
        outputs.stream().map(output -> stage.lower(output.value()).as(output.name())).toList();
    List<Expr> computed = new ArrayList<>(Positions.values(columns));
    List<SortKey> order = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Expr value = stage.lower(keys.get(i).value());
      if (!distinct && !computed.contains(value)) {
        computed.add(value);
      }
      if (!(value instanceof Expr.Literal)) {
        order.add(
            new SortKey(
                over(computed, value, tokens.get(i)),
                keys.get(i).descending(),
                keys.get(i).nullsFirst()));
      }
    }
    List<Expr> extra = computed.subList(columns.size(), computed.size());
    Plan plan = stage.plan().project(Positions.concat(columns, Positions.unnamed(extra)));
    if (distinct) {
      plan = new Plan.Aggregate(plan, plan.scope().named(), List.of());
    }
    if (!order.isEmpty() || offset > 0 || limit.isPresent()) {
      plan = new Plan.Sort(plan, order, offset, limit);
    }
    return extra.isEmpty() ? plan : plan.project(plan.scope().named().subList(0, columns.size()));
  }

  private static Expr over(List<Expr> computed, Expr value, Token token) {
    if (!(value instanceof Expr.Literal) && computed.contains(value)) {
      return new Expr.Ref(computed.indexOf(value), value.type());
    } else if (value instanceof Expr.Ref ref && !ref.isPlaceholder()) {
      throw token.error(
          "ORDER BY uses a value that SELECT DISTINCT leaves out", "add it to the select list");
    }
    return Exprs.mapOperands(value, operand -> over(computed, operand, token));
  }
}
