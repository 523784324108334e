package io.varve.statement;

import io.varve.Column;
import io.varve.plan.Expr;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a column's default where the word DEFAULT stands for a whole value of an INSERT. It looks in
 * the query's own VALUES or select list, and not in its subqueries.
 *
 * @param targets the columns that the query's go to
 */
record DefaultKeyword(Defaults defaults, List<Column> targets) implements Query.Visitor<Query> {
  static boolean is(Expression value) {
    return value instanceof Expression.Name name && name.is("DEFAULT");
  }

  @Override
  public Query visit(Query.With with) {
    return new Query.With(
        with.at(), with.recursive(), with.definitions(), with.body().accept(this));
  }

  @Override
  public Query visit(Query.Ordered ordered) {
    return new Query.Ordered(
        ordered.at(),
        ordered.body().accept(this),
        ordered.keys(),
        ordered.limit(),
        ordered.offset());
  }

  @Override
  public Query visit(Query.SetOperation set) {
    return new Query.SetOperation(
        set.at(), set.kind(), set.all(), set.left().accept(this), set.right());
  }

  @Override
  public Query visit(Query.Select select) {
    if (select.at().is("VALUES")) {
      return Query.Select.allOf(select.at(), inRows(select.from().orElseThrow()));
    }
    List<SelectItem> items = new ArrayList<>();
    int shift = 0;
    for (SelectItem item : select.items()) {
      int position = items.size() + shift;
      if (item.value() instanceof Expression.Star) {
        // Behind a star, positions count from the end.
        shift = targets.size() - select.items().size();
      }
      boolean replaced = is(item.value()) && position >= 0 && position < targets.size();
      items.add(
          replaced
              ? new SelectItem(
                  new Expression.Literal(item.value().at(), defaults.of(targets.get(position))),
                  item.aliases(),
                  item.written())
              : item);
    }
    return select.withItems(items);
  }

  private TableReference inRows(TableReference table) {
    if (table instanceof TableReference.Aliased aliased) {
      return new TableReference.Aliased(
          inRows(aliased.table()), aliased.alias(), aliased.columns());
    }
    List<List<Expression>> rows =
        ((TableReference.Values) table)
            .rows().stream().<List<Expression>>map(ArrayList::new).toList();
    for (int position = 0; position < targets.size(); position++) {
      replace(rows, position);
    }
    return new TableReference.Values(table.at(), rows);
  }

  /**
   * The other rows' values are cast too, or a type that is common to all could change the default.
   */
  private void replace(List<List<Expression>> rows, int position) {
    List<List<Expression>> wideEnough = rows.stream().filter(row -> position < row.size()).toList();
    if (wideEnough.stream().anyMatch(row -> is(row.get(position)))) {
      Column column = targets.get(position);
      Expr given = defaults.of(column);
      for (List<Expression> row : wideEnough) {
        Expression value = row.get(position);
        row.set(
            position,
            is(value)
                ? new Expression.Literal(value.at(), given)
                : new Expression.Cast(value.at(), value, column.type(), false));
      }
    }
  }
}
