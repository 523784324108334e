package io.varve.plan;

import java.util.ArrayList;
import java.util.List;

/** An operator's input, with a further column for each of some values. */
public final class ComputedColumns {
  private final Plan input;
  private final List<Expr> extra;

  public ComputedColumns(Plan input, List<Expr> values) {
    this.input = input;
    extra = values.stream().distinct().toList();
  }

  public Plan plan() {
    return extra.isEmpty()
        ? input
        : input.extend(extra.stream().map(value -> value.as("(key)")).toArray(Named[]::new));
  }

  /** The column that holds a value, or the value itself if it was given none. */
  public Expr column(Expr value) {
    int index = extra.indexOf(value);
    return index < 0 ? value : new Expr.Ref(Positions.width(input) + index, value.type());
  }

  /** An operator that passes on the columns of {@link #plan}, without the further ones. */
  public Plan hiddenIn(Plan operator) {
    if (extra.isEmpty()) {
      return operator;
    }
    int width = Positions.width(input);
    List<Named> outputs = new ArrayList<>(operator.scope().named());
    outputs.subList(width, width + extra.size()).clear();
    return operator.project(outputs);
  }
}
