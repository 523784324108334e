package io.varve.sql.query;

import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Binds a query of any form. */
final class Queries {
  /** Spark's default for {@code spark.sql.cteRecursionLevelLimit}. */
  private static final int MAX_ROUNDS = 100;

  private Queries() {}

  static Plan bind(SqlNode query, Context context) {
    return bind(query, null, context);
  }

  private static Plan bind(SqlNode query, @Nullable SqlOrderBy order, Context context) {
    if (query instanceof SqlWith with) {
      return bind(with.body, order, declare(with, context));
    } else if (query instanceof SqlSelect select) {
      return Selects.bind(select, order, context);
    } else if (order != null) {
      Relation rows = Relation.of(bind(query, context), List.of());
      Names names = Names.of(context, rows.fields());
      Ordering ordering = Ordering.bind(order, rows.visible(), names);
      return ordering.apply(new Stage(rows.plan(), context), rows.visible(), false);
    } else if (query instanceof SqlOrderBy ordered) {
      return bind(ordered.query, ordered, context);
    } else if (query.getKind() == SqlKind.VALUES) {
      return InlineTables.bind((SqlCall) query, context);
    } else if (query.isA(SqlKind.SET_QUERY)) {
      return setOperation((SqlCall) query, context);
    }
    throw Cursor.unexpected(context.text().token(query));
  }

  /** A run of UNION ALL over the same types is put together once, and not again for each branch. */
  private static Plan setOperation(SqlCall last, Context context) {
    Deque<SqlCall> operations = new ArrayDeque<>();
    SqlNode first = last;
    while (first.isA(SqlKind.SET_QUERY)) {
      operations.push((SqlCall) first);
      first = ((SqlCall) first).operand(0);
    }
    List<Plan> branches = new ArrayList<>(List.of(bind(first, context)));
    for (SqlCall operation : operations) {
      Plan right = bind(operation.operand(1), context);
      if (SetOperations.isUnionAll(operation) && right.types().equals(branches.get(0).types())) {
        branches.add(right);
      } else {
        Plan left = SetOperations.unionAll(branches);
        branches.clear();
        branches.add(SetOperations.combine(operation, left, right, context));
      }
    }
    return SetOperations.unionAll(branches);
  }

  private static Context declare(SqlWith with, Context around) {
    Context context = around;
    Set<String> declared = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      Token name = context.text().name(item.name);
      if (!declared.add(name.value().toLowerCase(Locale.ROOT))) {
        throw name.error("WITH names " + name.value() + " twice", "rename one of them");
      }
      boolean recursive = item.recursive.booleanValue() && item.query.getKind() == SqlKind.UNION;
      context =
          context.with(
              name.value(),
              recursive ? loop(item, context) : renamed(bind(item.query, context), item, context));
    }
    return context;
  }

  private static Plan renamed(Plan plan, SqlWithItem item, Context context) {
    SqlNodeList columns = item.columnList;
    return columns == null
        ? plan
        : plan.project(
            rename(plan.scope().named(), columns.stream().map(context.text()::name).toList()));
  }

  static List<Named> rename(List<Named> columns, List<Token> names) {
    if (columns.size() != names.size()) {
      throw names
          .get(0)
          .error(
              names.size() + " names are given for " + columns.size() + " columns",
              "give one name for each column");
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> columns.get(i).value().as(names.get(i).value()))
        .toList();
  }

  private static Plan loop(SqlWithItem item, Context context) {
    SqlCall union = (SqlCall) item.query;
    Token name = context.text().name(item.name);
    Plan seed = renamed(bind(union.operand(0), context), item, context);
    Plan.Previous previous = new Plan.Previous(context.placeholders().loopName(), seed.columns());
    Plan step = bind(union.operand(1), context.with(name.value(), previous));
    if (Plans.nodes(step).stream().noneMatch(previous::equals)) {
      return SetOperations.combine(union, seed, step, context);
    } else if (!((SqlSetOperator) union.getOperator()).isAll()) {
      throw Errors.unsupported(name, "UNION in a recursive query", "write UNION ALL");
    }
    return Recursion.loop(seed, previous, step, MAX_ROUNDS, name);
  }
}
