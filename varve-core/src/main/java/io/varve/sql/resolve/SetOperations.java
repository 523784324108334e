package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** UNION, INTERSECT and EXCEPT. The last two count each row's copies on either side. */
final class SetOperations {
  private SetOperations() {}

  static Plan combine(Query.SetOperation operation, Plan left, Plan right) {
    Token token = operation.right().at();
    List<Plan> sides = align(List.of(left, right), token);
    boolean all = operation.all();
    if (operation.kind() == Query.SetOperation.Kind.UNION) {
      Plan union = unionAll(sides);
      return all ? union : distinct(union, token);
    }
    List<Named> columns = sides.get(0).scope().named();
    requireComparable(Positions.values(columns), token);
    Plan both = Plan.union(List.of(tagged(sides.get(0), true), tagged(sides.get(1), false)));
    Expr isLeft = Positions.last(both);
    Plan counts =
        new Plan.Aggregate(
            both,
            columns,
            List.of(
                Aggregation.count("(left)").where(isLeft),
                Aggregation.count("(right)").where(isLeft.not())));
    Expr l = counts.scope().ref(columns.size());
    Expr r = Positions.last(counts);
    boolean intersect = operation.kind() == Query.SetOperation.Kind.INTERSECT;
    Expr zero = Expr.of(0);
    Plan kept =
        all
            ? new Plan.Repeat(
                counts,
                intersect ? new Expr.If(l.lessThan(r), l, r) : Functions.call("-", List.of(l, r)))
            : counts.filter(zero.lessThan(l).and(intersect ? zero.lessThan(r) : r.equalTo(zero)));
    return kept.project(columns);
  }

  /** One flat union of plans that have the same types. */
  static Plan unionAll(List<Plan> sides) {
    return sides.size() == 1
        ? sides.get(0)
        : Plan.union(
            sides.stream()
                .flatMap(
                    side -> side instanceof Plan.Union u ? u.inputs().stream() : Stream.of(side))
                .toList());
  }

  private static Plan tagged(Plan side, boolean isLeft) {
    return side.extend(Expr.of(isLeft).as("(is left)"));
  }

  static Plan distinct(Plan plan, Token token) {
    requireComparable(Positions.refs(plan), token);
    return new Plan.Aggregate(plan, plan.scope().named(), List.of());
  }

  static void requireComparable(List<Expr> values, Token token) {
    for (Expr value : values) {
      if (!Types.isComparable(value.type())) {
        throw token.error("rows cannot be compared by a " + value.type(), "leave the map out");
      }
    }
  }

  /** The plans with each column cast to the type that all of them share. */
  static List<Plan> align(List<Plan> plans, Token token) {
    List<List<Expr>> rows = plans.stream().map(Positions::refs).toList();
    List<Type> types = commonTypes(rows, token);
    List<String> names = plans.get(0).scope().names();
    List<Plan> aligned = new ArrayList<>();
    for (Plan plan : plans) {
      List<Expr> refs = Positions.refs(plan);
      List<Named> cast =
          IntStream.range(0, types.size())
              .mapToObj(i -> widen(refs.get(i), types.get(i)).as(names.get(i)))
              .toList();
      aligned.add(Positions.values(cast).equals(refs) ? plan : plan.project(cast));
    }
    return aligned;
  }

  static Expr widen(Expr value, Type type) {
    return value.type().equals(type) ? value : Functions.coerce(value, type);
  }

  static List<Type> commonTypes(List<List<Expr>> rows, Token token) {
    int width = rows.get(0).size();
    for (List<Expr> row : rows) {
      if (row.size() != width) {
        throw token.error(
            "rows of " + width + " and of " + row.size() + " columns cannot be combined",
            "give them the same number of columns");
      }
    }
    return IntStream.range(0, width)
        .mapToObj(
            i -> {
              List<Type> types = rows.stream().map(row -> row.get(i).type()).distinct().toList();
              return Functions.commonType(types)
                  .orElseThrow(
                      () ->
                          token.error(
                              "column " + (i + 1) + " mixes the types " + types,
                              "cast them to one type"));
            })
        .toList();
  }
}
