package io.varve.sql.query;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY, LIMIT and OFFSET, and the last projection, which they and DISTINCT surround.
 *
 * @param tokens where each key stands
 */
record Ordering(List<SortKey> keys, List<Token> tokens, long offset, OptionalLong limit) {
  static Ordering bind(@Nullable SqlOrderBy order, List<Named> outputs, Names input) {
    List<SortKey> keys = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    if (order == null) {
      return new Ordering(keys, tokens, 0, OptionalLong.empty());
    }
    Names names = input.withAliases(outputs, column -> false);
    Transcript text = names.context().text();
    for (SqlNode item : order.orderList) {
      SqlNode node = undirected(item);
      List<Expr> values =
          text.mark(node) == Mark.Flag.ALL
              ? Positions.values(outputs)
              : List.of(key(node, outputs, names));
      SetOperations.requireComparable(values, text.token(node));
      for (Expr value : values) {
        keys.add(directed(item, value));
        tokens.add(text.token(node));
      }
    }
    return new Ordering(
        keys, tokens, count(order.offset, names).orElse(0), count(order.fetch, names));
  }

  /** An expression, or an output by its position. */
  static Expr key(SqlNode node, List<Named> outputs, Names names) {
    Expr value = new Expressions(names).bind(node);
    if (node instanceof SqlDynamicParam
        && value instanceof Expr.Literal literal
        && literal.value() instanceof Integer position) {
      if (position < 1 || position > outputs.size()) {
        throw names
            .context()
            .text()
            .token(node)
            .error(
                "there is no column " + position + " in the select list",
                "use 1 to " + outputs.size());
      }
      return outputs.get(position - 1).value();
    }
    return value;
  }

  static SqlNode undirected(SqlNode item) {
    return item.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        ? undirected(((SqlCall) item).operand(0))
        : item;
  }

  static SortKey directed(SqlNode item, Expr value) {
    return switch (item.getKind()) {
      case NULLS_FIRST, NULLS_LAST ->
          new SortKey(
              value,
              ((SqlCall) item).operand(0).getKind() == SqlKind.DESCENDING,
              item.getKind() == SqlKind.NULLS_FIRST);
      case DESCENDING -> SortKey.descending(value);
      default -> SortKey.ascending(value);
    };
  }

  private static OptionalLong count(@Nullable SqlNode node, Names names) {
    if (node == null) {
      return OptionalLong.empty();
    }
    Token token = names.context().text().token(node);
    long rows = Expressions.whole(new Expressions(names).bind(node), token, "LIMIT or OFFSET");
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
