package io.varve.sql.syntax;

import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Optional;

/** A query as it was written. Parentheses leave no node. */
public sealed interface Query {
  /** The token that an error in it points to. */
  Token at();

  <R> R accept(Visitor<R> visitor);

  /** Has a method for each case, so that a new case does not compile until it is handled. */
  interface Visitor<R> {
    R visit(Select node);

    R visit(SetOperation node);

    R visit(With node);

    R visit(Ordered node);
  }

  /**
   * VALUES and {@code TABLE t} are read as a SELECT of all their columns.
   *
   * @param groupBy empty if there is no GROUP BY
   */
  record Select(
      Token at,
      boolean distinct,
      List<SelectItem> items,
      Optional<TableReference> from,
      Optional<Expression> where,
      List<GroupingElement> groupBy,
      Optional<Expression> having,
      List<WindowSpec.Declaration> windows,
      Optional<Expression> qualify)
      implements Query {
    /** A SELECT that has no clause after WHERE. */
    public Select(
        Token at,
        List<SelectItem> items,
        Optional<TableReference> from,
        Optional<Expression> where) {
      this(at, false, items, from, where, List.of(), Optional.empty(), List.of(), Optional.empty());
    }

    /** {@code SELECT * FROM table}. */
    public static Select allOf(Token at, TableReference table) {
      return new Select(at, List.of(SelectItem.star(at)), Optional.of(table), Optional.empty());
    }

    public Select withItems(List<SelectItem> others) {
      return new Select(at, distinct, others, from, where, groupBy, having, windows, qualify);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record SetOperation(Token at, Kind kind, boolean all, Query left, Query right) implements Query {
    public enum Kind {
      UNION,
      INTERSECT,
      EXCEPT
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record With(Token at, boolean recursive, List<Definition> definitions, Query body)
      implements Query {
    /** Without columns, it keeps the names that its query gives them. */
    public record Definition(Token name, List<Token> columns, Query query) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A query with ORDER BY, LIMIT or OFFSET. */
  record Ordered(
      Token at,
      Query body,
      List<SortItem> keys,
      Optional<Expression> limit,
      Optional<Expression> offset)
      implements Query {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
