package io.varve.engine.run;

import static java.util.Objects.requireNonNull;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Cuts a plan that is too big for one statement into stages, each of which reads the materialized
 * rows of earlier ones. An engine's time to plan a statement grows much faster than the statement.
 */
final class Stages {
  /** Operators, one upon the other. */
  private static final int MOST_DEPTH = 64;

  /** Operators, each counted for every path to it, since an engine may plan each path apart. */
  private static final int MOST_SIZE = 600;

  /** Levels of the expressions on a path, which an engine may merge into one. */
  private static final int MOST_NESTING = 300;

  /** Of one filter. Spark nests each in the next. */
  private static final int MOST_CONDITIONS = 200;

  /** Of VALUES. An engine takes some 10 kB to plan each value that is written in SQL. */
  private static final int MOST_VALUES = 2000;

  /** Rows to hold, and the leaf that stands for them in later stages. */
  record Stage(Plan.Placeholder leaf, Plan plan) {}

  /**
   * An operator over what is left of its inputs.
   *
   * @param loops those whose last round it reads from inside. It then has no rows of its own to
   *     hold
   */
  private record Part(Plan plan, int depth, int nesting, long size, Set<String> loops) {
    static Part of(Plan plan, List<Part> inputs) {
      Set<String> loops = new HashSet<>();
      inputs.forEach(input -> loops.addAll(input.loops()));
      if (plan instanceof Plan.Previous previous) {
        loops.add(previous.name());
      } else if (plan instanceof Plan.Recursive loop) {
        loops.remove(loop.name());
      }
      return new Part(
          plan,
          1 + inputs.stream().mapToInt(Part::depth).max().orElse(0),
          Stages.nesting(plan) + inputs.stream().mapToInt(Part::nesting).max().orElse(0),
          Math.min(Integer.MAX_VALUE, 1 + inputs.stream().mapToLong(Part::size).sum()),
          loops);
    }

    Part filter(List<Expr> conditions) {
      return of(plan.filter(Expr.all(conditions)), List.of(this));
    }
  }

  private final List<Stage> earlier = new ArrayList<>();
  private final IdentityHashMap<Plan, Part> parts = new IdentityHashMap<>();
  private final Plan last;

  Stages(Plan plan) {
    Set<Plan> ordered = ordered(plan);
    for (Plan node : Plans.nodes(plan)) {
      parts.put(node, ordered.contains(node) ? over(node) : bounded(node));
    }
    last = part(plan).plan();
  }

  /** In the order in which to hold them; none, if the plan is small enough. */
  List<Stage> earlier() {
    return earlier;
  }

  /** The stage that gives the plan's rows. */
  Plan last() {
    return last;
  }

  /** Whether its expressions are shallow enough to be evaluated on a thread of the caller's. */
  static boolean fitsAnyStack(Plan plan) {
    return Plans.nodes(plan).stream().mapToLong(Stages::nesting).sum() <= MOST_NESTING / 4;
  }

  /** Whether these rows go to the engine as data, which takes no nested values, and not as SQL. */
  static boolean isLoaded(Plan.Values values) {
    return (long) values.rows().size() * values.columns().size() > MOST_VALUES
        && values.types().stream().noneMatch(Types::isNested);
  }

  /** The projections that pass a sort's order on to the result. Materialized rows would lose it. */
  private static Set<Plan> ordered(Plan root) {
    Set<Plan> above = Collections.newSetFromMap(new IdentityHashMap<>());
    Plan node = root;
    while (node instanceof Plan.Project project && above.size() < MOST_DEPTH) {
      above.add(node);
      node = project.input();
    }
    return node instanceof Plan.Sort ? above : Set.of();
  }

  private static int nesting(Plan node) {
    int depth = Plans.expressions(node).stream().mapToInt(Exprs::depth).max().orElse(0);
    return node instanceof Plan.Filter filter
        ? depth + Exprs.conjuncts(filter.condition()).size()
        : depth;
  }

  private Part part(Plan node) {
    return requireNonNull(parts.get(node));
  }

  private Part over(Plan node) {
    return Part.of(
        Plans.mapInputs(node, input -> part(input).plan()),
        Plans.inputs(node).stream().map(this::part).toList());
  }

  private Part bounded(Plan node) {
    List<Plan> inputs = Plans.inputs(node);
    int nesting = nesting(node);
    for (Plan input : inputs) {
      Part below = part(input);
      if (below.depth() >= MOST_DEPTH
          || below.size() > MOST_SIZE
          || (below.nesting() + nesting > MOST_NESTING && below.nesting() > MOST_NESTING / 4)) {
        parts.put(input, materialized(below));
      }
    }
    if (node instanceof Plan.Filter filter) {
      return filtered(part(filter.input()), filter.condition());
    } else if (node instanceof Plan.Values values && isLoaded(values)) {
      return materialized(over(node));
    }
    return node instanceof Plan.Union
        ? union(inputs.stream().map(this::part).toList())
        : over(node);
  }

  /** Tests a long list of conditions a part at a time. */
  private Part filtered(Part input, Expr condition) {
    List<Expr> rest = Exprs.conjuncts(condition);
    Part passed = input;
    while (rest.size() > MOST_CONDITIONS) {
      passed = materialized(passed.filter(rest.subList(0, MOST_CONDITIONS)));
      rest = rest.subList(MOST_CONDITIONS, rest.size());
    }
    return passed.filter(rest);
  }

  /** Holds the branches in groups, all but the last. */
  private Part union(List<Part> branches) {
    List<Part> left = new ArrayList<>();
    List<Part> group = new ArrayList<>();
    long size = 0;
    for (Part branch : branches) {
      if (size >= MOST_SIZE) {
        left.add(materialized(unionOf(group)));
        group.clear();
        size = 0;
      }
      group.add(branch);
      size += branch.size();
    }
    left.addAll(group);
    return unionOf(left);
  }

  private static Part unionOf(List<Part> branches) {
    return Part.of(Plan.union(branches.stream().map(Part::plan).toList()), branches);
  }

  private Part materialized(Part part) {
    if (!part.loops().isEmpty()) {
      return part;
    }
    Plan.Placeholder leaf =
        new Plan.Placeholder("(stage " + earlier.size() + ")", part.plan().columns());
    earlier.add(new Stage(leaf, part.plan()));
    return Part.of(leaf, List.of());
  }
}
