package io.varve.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rebuilds plans. A node that is used twice is visited once, and stays shared. */
public final class Plans {
  private Plans() {}

  public static List<Plan> inputs(Plan plan) {
    List<Plan> inputs = new ArrayList<>();
    Plan unused =
        mapInputs(
            plan,
            input -> {
              inputs.add(input);
              return input;
            });
    return inputs;
  }

  /** The same operator over other inputs, which have the same types. */
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> map) {
    return switch (plan.tag()) {
      case SOURCE, SCAN, MATERIALIZED, PLACEHOLDER, VALUES, PREVIOUS -> plan;
      case FILTER -> {
        Plan.Filter filter = (Plan.Filter) plan;
        yield new Plan.Filter(map.apply(filter.input()), filter.condition());
      }
      case PROJECT -> {
        Plan.Project project = (Plan.Project) plan;
        yield new Plan.Project(map.apply(project.input()), project.outputs());
      }
      case JOIN -> {
        Plan.Join join = (Plan.Join) plan;
        yield new Plan.Join(
            join.kind(), map.apply(join.left()), map.apply(join.right()), join.on());
      }
      case DIFFERENCES -> {
        Plan.Differences sides = (Plan.Differences) plan;
        yield new Plan.Differences(map.apply(sides.left()), map.apply(sides.right()), sides.keys());
      }
      case AGGREGATE -> {
        Plan.Aggregate groups = (Plan.Aggregate) plan;
        yield new Plan.Aggregate(map.apply(groups.input()), groups.keys(), groups.aggregates());
      }
      case WINDOW -> {
        Plan.Window window = (Plan.Window) plan;
        yield new Plan.Window(
            map.apply(window.input()), window.partition(), window.order(), window.calls());
      }
      case UNION -> new Plan.Union(((Plan.Union) plan).inputs().stream().map(map).toList());
      case REPEAT -> {
        Plan.Repeat repeat = (Plan.Repeat) plan;
        yield new Plan.Repeat(map.apply(repeat.input()), repeat.times());
      }
      case SORT -> {
        Plan.Sort sort = (Plan.Sort) plan;
        yield new Plan.Sort(map.apply(sort.input()), sort.order(), sort.offset(), sort.limit());
      }
      case EXPLODE -> {
        Plan.Explode explode = (Plan.Explode) plan;
        yield new Plan.Explode(map.apply(explode.input()), explode.collection(), explode.outer());
      }
      case RECURSIVE -> {
        Plan.Recursive loop = (Plan.Recursive) plan;
        yield new Plan.Recursive(loop.name(), map.apply(loop.seed()), map.apply(loop.step()));
      }
    };
  }

  /** The expressions of this node, not those of its inputs. */
  public static List<Expr> expressions(Plan plan) {
    List<Expr> found = new ArrayList<>();
    Plan unused =
        mapExpressions(
            plan,
            expr -> {
              found.add(expr);
              return expr;
            });
    return found;
  }

  /** The aggregates of this node, over groups or over frames. */
  public static List<Aggregation> aggregations(Plan plan) {
    if (plan instanceof Plan.Window window) {
      return window.calls().stream().flatMap(call -> call.aggregate().stream()).toList();
    }
    return plan instanceof Plan.Aggregate aggregate ? aggregate.aggregates() : List.of();
  }

  /** The same operator over the same inputs, with other expressions of the same types. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> map) {
    return switch (plan.tag()) {
      case SOURCE,
          SCAN,
          MATERIALIZED,
          PLACEHOLDER,
          VALUES,
          PREVIOUS,
          DIFFERENCES,
          UNION,
          RECURSIVE ->
          plan;
      case FILTER -> {
        Plan.Filter filter = (Plan.Filter) plan;
        yield new Plan.Filter(filter.input(), map.apply(filter.condition()));
      }
      case PROJECT -> {
        Plan.Project project = (Plan.Project) plan;
        yield new Plan.Project(project.input(), mapNamed(project.outputs(), map));
      }
      case JOIN -> {
        Plan.Join join = (Plan.Join) plan;
        yield new Plan.Join(join.kind(), join.left(), join.right(), map.apply(join.on()));
      }
      case AGGREGATE -> {
        Plan.Aggregate groups = (Plan.Aggregate) plan;
        yield new Plan.Aggregate(
            groups.input(),
            mapNamed(groups.keys(), map),
            groups.aggregates().stream().map(call -> Exprs.map(call, map)).toList());
      }
      case WINDOW -> {
        Plan.Window window = (Plan.Window) plan;
        yield new Plan.Window(
            window.input(),
            window.partition().stream().map(map).toList(),
            Exprs.map(window.order(), map),
            window.calls().stream().map(call -> call.map(map)).toList());
      }
      case REPEAT -> {
        Plan.Repeat repeat = (Plan.Repeat) plan;
        yield new Plan.Repeat(repeat.input(), map.apply(repeat.times()));
      }
      case SORT -> {
        Plan.Sort sort = (Plan.Sort) plan;
        yield new Plan.Sort(
            sort.input(), Exprs.map(sort.order(), map), sort.offset(), sort.limit());
      }
      case EXPLODE -> {
        Plan.Explode explode = (Plan.Explode) plan;
        yield new Plan.Explode(explode.input(), map.apply(explode.collection()), explode.outer());
      }
    };
  }

  private static List<Named> mapNamed(List<Named> outputs, UnaryOperator<Expr> map) {
    return outputs.stream().map(output -> map.apply(output.value()).as(output.name())).toList();
  }

  /** The operators, leaves aside, that more than one other reads. */
  public static Set<Plan> shared(Plan plan) {
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Plan> shared = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Plan node : nodes(plan)) {
      for (Plan input : inputs(node)) {
        if (!seen.add(input) && !(input instanceof Plan.Leaf)) {
          shared.add(input);
        }
      }
    }
    return shared;
  }

  /** Every node, each after its inputs. */
  public static List<Plan> nodes(Plan plan) {
    List<Plan> nodes = new ArrayList<>();
    collect(plan, Collections.newSetFromMap(new IdentityHashMap<>()), nodes);
    return nodes;
  }

  private static void collect(Plan plan, Set<Plan> seen, List<Plan> nodes) {
    if (seen.add(plan)) {
      inputs(plan).forEach(input -> collect(input, seen, nodes));
      nodes.add(plan);
    }
  }

  /** Rebuilds a plan from its leaves up, passing each rebuilt node through a rule. */
  public static Plan rewrite(Plan plan, UnaryOperator<Plan> rule) {
    IdentityHashMap<Plan, Plan> rebuilt = new IdentityHashMap<>();
    for (Plan node : nodes(plan)) {
      rebuilt.put(node, rule.apply(mapInputs(node, input -> requireNonNull(rebuilt.get(input)))));
    }
    return requireNonNull(rebuilt.get(plan));
  }

  /** For each node, the most operators of some kind on a path from it to a leaf. */
  public static IdentityHashMap<Plan, Integer> depths(Plan plan, Predicate<Plan> counts) {
    IdentityHashMap<Plan, Integer> depths = new IdentityHashMap<>();
    for (Plan node : nodes(plan)) {
      int below =
          inputs(node).stream()
              .mapToInt(input -> requireNonNull(depths.get(input)))
              .max()
              .orElse(0);
      depths.put(node, below + (counts.test(node) ? 1 : 0));
    }
    return depths;
  }

  /** The tables that a plan reads. */
  public static List<Plan.Source> sources(Plan plan) {
    return nodes(plan).stream()
        .filter(Plan.Source.class::isInstance)
        .map(Plan.Source.class::cast)
        .distinct()
        .toList();
  }

  /**
   * Whether it only filters and projects materialized rows, so that reading it again is cheap and
   * gives the same.
   */
  public static boolean isAtHand(Plan plan) {
    return nodes(plan).stream()
        .allMatch(
            node ->
                (node instanceof Plan.Materialized
                        || node instanceof Plan.Filter
                        || node instanceof Plan.Project
                        || node instanceof Plan.Union)
                    && expressions(node).stream().noneMatch(Exprs::isVolatile));
  }

  /** Whether it is {@link Plan#empty}. */
  public static boolean isEmpty(Plan plan) {
    return plan instanceof Plan.Values values && values.rows().isEmpty();
  }
}
