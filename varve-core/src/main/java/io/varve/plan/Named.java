package io.varve.plan;

import io.varve.Column;

/** An output column and the expression that computes it. */
public record Named(String name, Expr value) {
  public Column column() {
    return new Column(name, value.type());
  }
}
