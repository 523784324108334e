package io.varve.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Drops the columns that nothing reads, and merges projections that follow each other. */
public final class ColumnPruning {
  /** A rebuilt operator, and which of the original's columns it has, in their order. */
  private record Pruned(Plan plan, BitSet kept) {
    int position(int original) {
      return kept.get(0, original).cardinality();
    }
  }

  private final IdentityHashMap<Plan, BitSet> needed = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Pruned> rebuilt = new IdentityHashMap<>();
  private final Set<Plan> shared;

  private ColumnPruning(Plan root) {
    shared = Plans.shared(root);
  }

  public static Plan prune(Plan root) {
    ColumnPruning pass = new ColumnPruning(root);
    List<Plan> nodes = Plans.nodes(root);
    pass.need(root).set(0, Positions.width(root));
    for (int i = nodes.size() - 1; i >= 0; i--) {
      pass.demand(nodes.get(i));
    }
    nodes.forEach(node -> pass.rebuilt.put(node, pass.rebuild(node)));
    Plan pruned = pass.pruned(root).plan();
    return pruned.columns().equals(root.columns()) ? pruned : merged(pruned, root.scope().named());
  }

  private BitSet need(Plan plan) {
    return needed.computeIfAbsent(plan, unused -> new BitSet());
  }

  private Pruned pruned(Plan plan) {
    return requireNonNull(rebuilt.get(plan));
  }

  /** Settles which columns an operator keeps, and asks its inputs for what that takes. */
  private void demand(Plan plan) {
    BitSet own = need(plan);
    if (plan instanceof Plan.Aggregate aggregate) {
      own.set(0, aggregate.keys().size());
    } else if (plan instanceof Plan.Recursive) {
      own.set(0, Positions.width(plan));
    }
    if (own.isEmpty() && Positions.width(plan) > 0) {
      own.set(0);
    }
    BitSet read = new BitSet();
    Plans.expressions(trimmed(plan)).forEach(expr -> read.or(Positions.used(expr)));
    if (passesColumnsOn(plan)) {
      read.or(own);
    }
    int start = 0;
    for (Plan input : Plans.inputs(plan)) {
      int width = Positions.width(input);
      need(input).or(read.get(start, start + width));
      start += plan instanceof Plan.Join ? width : 0;
    }
  }

  /** Whether an operator's first columns are those of its inputs. */
  private static boolean passesColumnsOn(Plan plan) {
    return switch (plan.tag()) {
      case FILTER, JOIN, DIFFERENCES, WINDOW, UNION, REPEAT, EXPLODE, RECURSIVE, SORT -> true;
      case SOURCE, SCAN, MATERIALIZED, PLACEHOLDER, VALUES, PREVIOUS, PROJECT, AGGREGATE -> false;
    };
  }

  /** The operator without the outputs that nothing reads. */
  private Plan trimmed(Plan plan) {
    if (plan instanceof Plan.Project project) {
      return project.input().project(kept(project.outputs(), plan, 0));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(
          aggregate.input(),
          aggregate.keys(),
          kept(aggregate.aggregates(), plan, aggregate.keys().size()));
    } else if (plan instanceof Plan.Window window) {
      return new Plan.Window(
          window.input(),
          window.partition(),
          window.order(),
          kept(window.calls(), plan, Positions.width(window.input())));
    }
    return plan;
  }

  private <T> List<T> kept(List<T> outputs, Plan plan, int start) {
    return IntStream.range(0, outputs.size())
        .filter(i -> need(plan).get(start + i))
        .mapToObj(outputs::get)
        .toList();
  }

  private Pruned rebuild(Plan plan) {
    return switch (plan.tag()) {
      case SOURCE, SCAN, MATERIALIZED, PLACEHOLDER, VALUES, PREVIOUS, DIFFERENCES -> whole(plan);
      case UNION, RECURSIVE ->
          new Pruned(
              Plans.mapInputs(plan, input -> narrowed(input, need(plan)).plan()), need(plan));
      case FILTER, PROJECT, JOIN, AGGREGATE, WINDOW, REPEAT, EXPLODE, SORT ->
          overPrunedInputs(plan);
    };
  }

  private static Pruned whole(Plan plan) {
    BitSet all = new BitSet();
    all.set(0, Positions.width(plan));
    return new Pruned(plan, all);
  }

  private Pruned overPrunedInputs(Plan plan) {
    BitSet kept = new BitSet();
    List<Plan> inputs = new ArrayList<>();
    int start = 0;
    for (Plan input : Plans.inputs(plan)) {
      // A filter stays directly on its table, where it skips files.
      Pruned part =
          plan instanceof Plan.Filter || plan instanceof Plan.Project
              ? pruned(input)
              : narrowed(input, need(input));
      int offset = start;
      part.kept().stream().forEach(i -> kept.set(offset + i));
      inputs.add(part.plan());
      start += Positions.width(input);
    }
    Pruned below = new Pruned(plan, kept);
    Iterator<Plan> next = inputs.iterator();
    Plan result =
        Plans.mapInputs(
            Plans.mapExpressions(trimmed(plan), e -> Positions.move(e, below::position)),
            unused -> next.next());
    if (result instanceof Plan.Project project) {
      boolean readOnce = !shared.contains(((Plan.Project) plan).input());
      return new Pruned(readOnce ? merged(project.input(), project.outputs()) : result, need(plan));
    } else if (result instanceof Plan.Aggregate) {
      return new Pruned(result, need(plan));
    }
    int width = Positions.width(plan);
    for (int i = start; i < width; i++) {
      kept.set(i, plan instanceof Plan.Explode || need(plan).get(i));
    }
    return new Pruned(
        result instanceof Plan.Window window && window.calls().isEmpty() ? window.input() : result,
        kept.get(0, width));
  }

  /** The rebuilt input with just these columns. */
  private Pruned narrowed(Plan input, BitSet wanted) {
    Pruned whole = pruned(input);
    if (whole.kept().equals(wanted)) {
      return whole;
    }
    List<Named> columns = whole.plan().scope().named();
    return new Pruned(
        whole
            .plan()
            .project(wanted.stream().mapToObj(i -> columns.get(whole.position(i))).toList()),
        wanted);
  }

  /** A projection, as one with the projection below it unless that computes something twice. */
  public static Plan merged(Plan input, List<Named> outputs) {
    if (outputs.equals(input.scope().named())) {
      return input;
    } else if (input instanceof Plan.Project below) {
      List<Expr> values = Positions.values(below.outputs());
      List<Expr.Ref> computed =
          outputs.stream()
              .flatMap(output -> Exprs.refs(output.value()).stream())
              .filter(ref -> Exprs.isComputed(values.get(ref.index())))
              .toList();
      boolean renamesOnly = outputs.stream().allMatch(output -> output.value() instanceof Expr.Ref);
      if (computed.isEmpty()
          || (renamesOnly && Set.copyOf(computed).size() == computed.size())
          || (below.input() instanceof Plan.Sort
              && values.stream().allMatch(ColumnPruning::mayRepeat))) {
        return below
            .input()
            .project(
                outputs.stream()
                    .map(o -> Positions.inline(o.value(), values).as(o.name()))
                    .toList());
      }
    }
    return input.project(outputs);
  }

  private static boolean mayRepeat(Expr value) {
    return Exprs.isMovable(value) && Exprs.mayGrow(value);
  }
}
