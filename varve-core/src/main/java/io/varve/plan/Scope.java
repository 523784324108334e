package io.varve.plan;

import io.varve.Column;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Columns by name, for building expressions. Names that Varve makes up are in parentheses, which no
 * stored column's name can be.
 *
 * @param offset the position of the first column in the expression's input
 */
public record Scope(List<Column> columns, int offset) {
  /** The same columns as the right side of a join. */
  public Scope after(Plan left) {
    return new Scope(columns, left.columns().size());
  }

  public boolean has(String name) {
    return columns.stream().anyMatch(column -> column.name().equals(name));
  }

  public Expr.Ref ref(int position) {
    return new Expr.Ref(offset + position, columns.get(position).type());
  }

  /** The first column of this name. */
  public Expr.Ref ref(String name) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(name)) {
        return ref(i);
      }
    }
    throw new IllegalArgumentException("no column " + name + " among " + columns);
  }

  public List<Expr> refs(List<String> names) {
    return names.stream().<Expr>map(this::ref).toList();
  }

  /** Every column, under its own name. */
  public List<Named> named() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> ref(i).as(columns.get(i).name()))
        .toList();
  }

  public List<Named> named(List<String> names) {
    return names.stream().map(name -> ref(name).as(name)).toList();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }
}
