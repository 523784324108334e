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
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(map.apply(filter.input()), filter.condition());
    } else if (plan instanceof Plan.Project project) {
      return new Plan.Project(map.apply(project.input()), project.outputs());
    } else if (plan instanceof Plan.Join join) {
      return new Plan.Join(join.kind(), map.apply(join.left()), map.apply(join.right()), join.on());
    } else if (plan instanceof Plan.Differences differences) {
      return new Plan.Differences(
          map.apply(differences.left()), map.apply(differences.right()), differences.keys());
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(
          map.apply(aggregate.input()), aggregate.keys(), aggregate.aggregates());
    } else if (plan instanceof Plan.Window window) {
      return new Plan.Window(
          map.apply(window.input()), window.partition(), window.order(), window.calls());
    } else if (plan instanceof Plan.Union union) {
      return new Plan.Union(union.inputs().stream().map(map).toList());
    } else if (plan instanceof Plan.Repeat repeat) {
      return new Plan.Repeat(map.apply(repeat.input()), repeat.times());
    } else if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(map.apply(sort.input()), sort.order(), sort.offset(), sort.limit());
    } else if (plan instanceof Plan.Explode explode) {
      return new Plan.Explode(map.apply(explode.input()), explode.collection(), explode.outer());
    } else if (plan instanceof Plan.Recursive loop) {
      return new Plan.Recursive(loop.name(), map.apply(loop.seed()), map.apply(loop.step()));
    } else if (plan instanceof Plan.Leaf) {
      return plan;
    }
    throw new IllegalArgumentException("an operator that cannot be walked: " + plan.getClass());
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
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(filter.input(), map.apply(filter.condition()));
    } else if (plan instanceof Plan.Project project) {
      return new Plan.Project(project.input(), mapNamed(project.outputs(), map));
    } else if (plan instanceof Plan.Join join) {
      return new Plan.Join(join.kind(), join.left(), join.right(), map.apply(join.on()));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(
          aggregate.input(),
          mapNamed(aggregate.keys(), map),
          aggregate.aggregates().stream().map(call -> Exprs.map(call, map)).toList());
    } else if (plan instanceof Plan.Window window) {
      return new Plan.Window(
          window.input(),
          window.partition().stream().map(map).toList(),
          Exprs.map(window.order(), map),
          window.calls().stream().map(call -> call.map(map)).toList());
    } else if (plan instanceof Plan.Repeat repeat) {
      return new Plan.Repeat(repeat.input(), map.apply(repeat.times()));
    } else if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(sort.input(), Exprs.map(sort.order(), map), sort.offset(), sort.limit());
    } else if (plan instanceof Plan.Explode explode) {
      return new Plan.Explode(explode.input(), map.apply(explode.collection()), explode.outer());
    }
    return plan;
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
   * Whether it only picks and spells held rows, so that reading it again is cheap and gives the
   * same.
   */
  public static boolean isAtHand(Plan plan) {
    return nodes(plan).stream()
        .allMatch(
            node ->
                (node instanceof Plan.Held
                        || node instanceof Plan.Filter
                        || node instanceof Plan.Project
                        || node instanceof Plan.Union)
                    && expressions(node).stream().noneMatch(Exprs::isVolatile));
  }
}
