package io.varve.sql.resolve;

import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds a query of any form. */
public final class Queries implements Query.Visitor<Plan> {
  /** Spark's default for {@code spark.sql.cteRecursionLevelLimit}. */
  private static final int MAX_ROUNDS = 100;

  private final Context context;

  /**
   * The ORDER BY and LIMIT around the query. A SELECT takes them in, since they may read its input.
   */
  private final Query.@Nullable Ordered order;

  private Queries(Context context, Query.@Nullable Ordered order) {
    this.context = context;
    this.order = order;
  }

  /**
   * The plan of a whole query. Its tables are {@link Plan.Source} leaves, and its subqueries are
   * joins.
   */
  public static Plan resolve(Query query, Tables tables) {
    return bind(query, new Context(tables, new Placeholders(), Map.of(), null, List.of()));
  }

  static Plan bind(Query query, Context context) {
    return query.accept(new Queries(context, null));
  }

  @Override
  public Plan visit(Query.Select select) {
    return Selects.bind(select, order, context);
  }

  @Override
  public Plan visit(Query.With with) {
    Context inside = context;
    Set<String> declared = new HashSet<>();
    for (Query.With.Definition definition : with.definitions()) {
      Token name = definition.name();
      if (!declared.add(name.value().toLowerCase(Locale.ROOT))) {
        throw name.error("WITH names " + name.value() + " twice", "rename one of them");
      }
      inside =
          inside.with(
              name.value(),
              with.recursive()
                      && definition.query() instanceof Query.SetOperation union
                      && union.kind() == Query.SetOperation.Kind.UNION
                  ? loop(definition, union, inside)
                  : renamed(bind(definition.query(), inside), definition));
    }
    return with.body().accept(new Queries(inside, order));
  }

  @Override
  public Plan visit(Query.Ordered ordered) {
    return sorted(ordered.body().accept(new Queries(context, ordered)));
  }

  /** A run of UNION ALL over the same types is put together once, and not again for each branch. */
  @Override
  public Plan visit(Query.SetOperation last) {
    Deque<Query.SetOperation> operations = new ArrayDeque<>();
    Query first = last;
    while (first instanceof Query.SetOperation operation) {
      operations.push(operation);
      first = operation.left();
    }
    List<Plan> branches = new ArrayList<>(List.of(bind(first, context)));
    for (Query.SetOperation operation : operations) {
      Plan right = bind(operation.right(), context);
      if (operation.kind() == Query.SetOperation.Kind.UNION
          && operation.all()
          && right.types().equals(branches.get(0).types())) {
        branches.add(right);
      } else {
        Plan left = SetOperations.unionAll(branches);
        branches.clear();
        branches.add(SetOperations.combine(operation, left, right));
      }
    }
    return sorted(SetOperations.unionAll(branches));
  }

  private Plan sorted(Plan plan) {
    if (order == null) {
      return plan;
    }
    Relation rows = Relation.of(plan, List.of());
    return Ordering.bind(order, rows.visible(), Names.of(context, rows.fields()))
        .apply(new Stage(plan, context), rows.visible(), false);
  }

  private static Plan renamed(Plan plan, Query.With.Definition definition) {
    return definition.columns().isEmpty()
        ? plan
        : plan.project(rename(plan.scope().named(), definition.columns()));
  }

  /** Without names, the columns keep their own. */
  static List<Named> rename(List<Named> columns, List<Token> names) {
    if (names.isEmpty()) {
      return columns;
    } else if (columns.size() != names.size()) {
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

  private static Plan loop(
      Query.With.Definition definition, Query.SetOperation union, Context context) {
    Token name = definition.name();
    Plan seed = renamed(bind(union.left(), context), definition);
    Plan.Previous previous = new Plan.Previous(context.placeholders().loopName(), seed.columns());
    Plan step = bind(union.right(), context.with(name.value(), previous));
    if (Plans.nodes(step).stream().noneMatch(previous::equals)) {
      return SetOperations.combine(union, seed, step);
    } else if (!union.all()) {
      throw Errors.unsupported(name, "UNION in a recursive query", "write UNION ALL");
    }
    return Recursion.loop(seed, previous, step, MAX_ROUNDS, name);
  }
}
