package io.varve.sql.syntax;

import java.util.List;

/** One element of GROUP BY. Each stands for a list of grouping sets. */
public sealed interface GroupingElement {
  <R> R accept(Visitor<R> visitor);

  /** Has a method for each case, so that a new case does not compile until it is handled. */
  interface Visitor<R> {
    R visit(Keys node);

    R visit(Rollup node);

    R visit(Cube node);

    R visit(Sets node);
  }

  /** One set: an expression, or some in parentheses. */
  record Keys(List<Expression> keys) implements GroupingElement {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Rollup(List<Keys> parts) implements GroupingElement {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Cube(List<Keys> parts) implements GroupingElement {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * @param listed the keys before the words GROUPING SETS, which fix the order of the bits of
   *     {@code grouping_id}
   */
  record Sets(List<GroupingElement> elements, List<Keys> listed) implements GroupingElement {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
