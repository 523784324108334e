package io.varve.derive;

import io.varve.derive.Keys.Match;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Pushes a semi join on keys down a plan, to where its columns are read. Every row that matches a
 * key comes out as it would have. An operator is passed only on columns that it treats separately:
 * a group's keys, a window's partition, a join's preserved side.
 */
final class Narrowing {
  private final Keys keys;

  /** An operator with several readers is narrowed once, and not once for each path to it. */
  private final IdentityHashMap<Plan, Map<List<Match>, Plan>> done = new IdentityHashMap<>();

  Narrowing(Keys keys) {
    this.keys = keys;
  }

  Plan narrow(Plan plan, List<Match> matches) {
    Map<List<Match>, Plan> known = done.computeIfAbsent(plan, unused -> new HashMap<>());
    Plan narrowed = known.get(matches);
    if (narrowed == null) {
      narrowed = push(plan, matches);
      known.put(matches, narrowed);
    }
    return narrowed;
  }

  private Plan push(Plan plan, List<Match> matches) {
    if (matches.isEmpty()) {
      return plan;
    } else if (plan instanceof Plan.Leaf
        || (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Source)) {
      return keys.semiJoin(plan, matches);
    } else if (plan instanceof Plan.Join join) {
      return join(join, matches);
    }
    List<Match> below = translated(matches, column -> origin(plan, column));
    return below.isEmpty()
        ? keys.semiJoin(plan, matches)
        : Plans.mapInputs(plan, input -> narrow(input, below));
  }

  /** Whether {@link #narrow} leaves just the rows that match a key, and no others. */
  static boolean isExact(Plan plan, List<Match> matches) {
    return isExact(plan, matches, new IdentityHashMap<>());
  }

  /** An operator that was seen before was exact, since the first that is not ends the search. */
  private static boolean isExact(
      Plan plan, List<Match> matches, IdentityHashMap<Plan, Set<List<Match>>> seen) {
    if (matches.isEmpty()
        || plan instanceof Plan.Leaf
        || !seen.computeIfAbsent(plan, unused -> new HashSet<>()).add(matches)) {
      return true;
    } else if (plan instanceof Plan.Join) {
      return false;
    }
    List<Match> below = translated(matches, column -> origin(plan, column));
    return below.isEmpty()
        || (below.size() == matches.size()
            && Plans.inputs(plan).stream().allMatch(input -> isExact(input, below, seen)));
  }

  /** The input column on which a column may be narrowed, if there is one. */
  private static Optional<Expr> origin(Plan plan, int column) {
    Expr same = plan.scope().ref(column);
    return switch (plan.tag()) {
      case PROJECT -> Optional.of(((Plan.Project) plan).outputs().get(column).value());
      case AGGREGATE ->
          ((Plan.Aggregate) plan).keys().stream().skip(column).findFirst().map(Named::value);
      case WINDOW -> Optional.of(same).filter(((Plan.Window) plan).partition()::contains);
      case EXPLODE ->
          Optional.of(same)
              .filter(unused -> column < ((Plan.Explode) plan).input().columns().size());
      case FILTER, UNION, REPEAT -> Optional.of(same);
      case SOURCE,
          SCAN,
          MATERIALIZED,
          PLACEHOLDER,
          VALUES,
          PREVIOUS,
          JOIN,
          DIFFERENCES,
          RECURSIVE,
          SORT ->
          Optional.empty();
    };
  }

  private static List<Match> translated(List<Match> matches, IntFunction<Optional<Expr>> origin) {
    List<Match> below = new ArrayList<>();
    for (Match match : matches) {
      origin
          .apply(match.column())
          .filter(Expr.Ref.class::isInstance)
          .ifPresent(ref -> below.add(new Match(((Expr.Ref) ref).index(), match.key())));
    }
    return below;
  }

  private Plan join(Plan.Join join, List<Match> matches) {
    int width = join.left().columns().size();
    List<Match> left = matches.stream().filter(match -> match.column() < width).toList();
    // Without some right rows, an outer join would pad left rows that it should not.
    List<Match> right =
        matches.stream()
            .filter(match -> match.column() >= width && join.kind() == Plan.Join.Kind.INNER)
            .map(match -> new Match(match.column() - width, match.key()))
            .toList();
    if (left.isEmpty() && right.isEmpty()) {
      return keys.semiJoin(join, matches);
    }
    List<JoinParts.Equality> equal = JoinParts.equalities(join);
    return new Plan.Join(
        join.kind(),
        narrow(
            join.left(),
            with(
                left,
                right,
                column ->
                    partner(equal, column, JoinParts.Equality::right, JoinParts.Equality::left))),
        narrow(
            join.right(),
            with(
                right,
                left,
                column ->
                    partner(equal, column, JoinParts.Equality::left, JoinParts.Equality::right))),
        join.on());
  }

  private static List<Match> with(
      List<Match> own, List<Match> others, IntFunction<Optional<Expr>> partner) {
    return Stream.concat(own.stream(), translated(others, partner).stream()).distinct().toList();
  }

  private static Optional<Expr> partner(
      List<JoinParts.Equality> equalities,
      int column,
      Function<JoinParts.Equality, Expr> side,
      Function<JoinParts.Equality, Expr> other) {
    return equalities.stream()
        .filter(each -> side.apply(each) instanceof Expr.Ref ref && ref.index() == column)
        .map(other)
        .findFirst();
  }
}
