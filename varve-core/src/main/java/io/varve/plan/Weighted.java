package io.varve.plan;

import io.varve.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * A Z-set as a plan: the data columns, then a BIGINT weight. Until it is {@linkplain #consolidate
 * consolidated}, a row may occur several times, and its weights add up.
 */
public record Weighted(Plan plan) {
  public static final String WEIGHT = "(weight)";

  /** Each row of the bag with weight 1. */
  public static Weighted of(Plan bag) {
    return new Weighted(bag.extend(Expr.of(1).as(WEIGHT)));
  }

  public static Weighted sum(List<Weighted> terms) {
    return new Weighted(Plan.union(terms.stream().map(Weighted::plan).toList()));
  }

  /** The data columns. */
  public List<Column> columns() {
    List<Column> all = plan.columns();
    return all.subList(0, all.size() - 1);
  }

  /** The data columns, for expressions over {@link #plan}. */
  public Scope scope() {
    return new Scope(columns(), 0);
  }

  public Expr.Ref weight() {
    return plan.scope().ref(columns().size());
  }

  public Weighted plus(Weighted other) {
    return sum(List.of(this, other));
  }

  public Weighted negate() {
    return project(scope().named(), weight().negate());
  }

  public Weighted minus(Weighted other) {
    return plus(other.negate());
  }

  public Weighted filter(Expr condition) {
    return new Weighted(plan.filter(condition));
  }

  /** Other data columns, with the same weights. */
  public Weighted project(List<Named> outputs) {
    return project(outputs, weight());
  }

  /** Each distinct value once, with the sum of its weights, unless that is 0. */
  public Weighted consolidate() {
    List<Named> keys = new ArrayList<>();
    List<Aggregation> aggregates = new ArrayList<>();
    List<Named> outputs = new ArrayList<>();
    int width = columns().size();
    for (Named column : scope().named()) {
      Expr value = column.value();
      int position = keys.size();
      keys.add(value.identity().as(column.name()));
      if (!Types.equalMeansSame(value.type())) {
        position = width + aggregates.size();
        aggregates.add(Aggregation.of(column.name(), Aggregation.Kind.ANY_VALUE, value));
      }
      outputs.add(new Expr.Ref(position, value.type()).as(column.name()));
    }
    aggregates.add(Aggregation.of(WEIGHT, Aggregation.Kind.SUM, weight()));
    Weighted summed = new Weighted(new Plan.Aggregate(plan, keys, aggregates));
    return summed.filter(summed.weight().equalTo(Expr.of(0)).not()).project(outputs);
  }

  /**
   * The bag that has each row as often as its weight says. Rows of negative weight are left out.
   */
  public Plan positivePart() {
    return new Plan.Repeat(plan, weight()).project(scope().named());
  }

  /** The rows, where each weight is known to be 1. */
  public Plan withoutWeights() {
    return plan.project(scope().named());
  }

  /** The data columns, and the weight under {@link #shownName}. */
  public Plan shown() {
    List<Named> outputs = new ArrayList<>(scope().named());
    outputs.add(weight().as(shownName()));
    return plan.project(outputs);
  }

  /** {@code _weight}, behind as many more underscores as tell it from the data columns. */
  public String shownName() {
    String name = "_weight";
    while (scope().names().stream().anyMatch(name::equalsIgnoreCase)) {
      name = "_" + name;
    }
    return name;
  }

  private Weighted project(List<Named> outputs, Expr weight) {
    List<Named> all = new ArrayList<>(outputs);
    all.add(weight.as(WEIGHT));
    return new Weighted(plan.project(all));
  }
}
