package io.varve.program;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.ValueRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some keys, and the range of each of their columns. */
public final class KeyRanges {
  private final Plan keys;
  private final Supplier<List<ValueRange>> measure;
  private @Nullable List<ValueRange> ranges;

  KeyRanges(Plan keys, Supplier<List<ValueRange>> measure) {
    this.keys = keys;
    this.measure = measure;
  }

  Plan keys() {
    return keys;
  }

  /** The query whose row {@link ValueRange#read} takes. */
  public static Plan measures(Plan keys) {
    return new Plan.Aggregate(
        keys,
        List.of(),
        keys.scope().named().stream()
            .flatMap(key -> ValueRange.measures(key.value(), Expr.of(true)).stream())
            .toList());
  }

  /**
   * The same semi join on these keys, in a form that lets an engine skip files.
   *
   * @param on a conjunction, each term of which matches a column of the rows with one of the keys
   * @param stored whether the rows come straight from a table or from files, where a filter on the
   *     ranges pays
   */
  Plan semiJoin(Plan rows, Expr on, boolean stored) {
    if (ranges == null) {
      ranges = measure.get();
    }
    int width = rows.columns().size();
    List<Expr> within = new ArrayList<>();
    List<Expr> matching = new ArrayList<>();
    for (Expr match : Exprs.conjuncts(on)) {
      List<Expr.Ref> pair = Exprs.refs(match);
      ValueRange range = ranges.get(pair.get(1).index() - width);
      within.add(range.contains(pair.get(0)));
      matching.add(range.matching(pair.get(0), pair.get(1)));
    }
    return new Plan.Join(
        Plan.Join.Kind.SEMI,
        stored ? filtered(rows, Expr.all(within)) : rows,
        keys,
        Expr.all(matching));
  }

  /** Only a filter that stands directly on a table decides which of its files are read. */
  private static Plan filtered(Plan rows, Expr condition) {
    return rows instanceof Plan.Filter filter && filter.input() instanceof Plan.Source source
        ? source.filter(filter.condition().and(condition))
        : rows.filter(condition);
  }
}
