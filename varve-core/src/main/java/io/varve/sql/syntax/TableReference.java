package io.varve.sql.syntax;

import io.varve.plan.Plan;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A FROM clause, or a part of one. */
public sealed interface TableReference {
  /** The token that an error in it points to. */
  Token at();

  <R> R accept(Visitor<R> visitor);

  /** The word that may stand before its columns: its alias, or the last part of its name. */
  default Optional<Token> qualifier() {
    if (this instanceof Aliased aliased) {
      return Optional.of(aliased.alias());
    }
    return this instanceof Table table
        ? Optional.of(table.path().get(table.path().size() - 1))
        : Optional.empty();
  }

  /** Has a method for each case, so that a new case does not compile until it is handled. */
  interface Visitor<R> {
    R visit(Table node);

    R visit(Derived node);

    R visit(Values node);

    R visit(TableFunction node);

    R visit(Lateral node);

    R visit(Aliased node);

    R visit(Join node);

    R visit(Pivot node);

    R visit(Unpivot node);

    R visit(Computed node);

    R visit(Filtered node);

    R visit(Edited node);
  }

  /**
   * A table or a plain view of the lake, or a query of WITH.
   *
   * @param time that of TIMESTAMP AS OF
   * @param aliasAt the place in the text for an alias, if it could have one and has none
   */
  record Table(
      List<Token> path, OptionalLong version, Optional<Expression> time, OptionalInt aliasAt)
      implements TableReference {
    public Table(List<Token> path) {
      this(path, OptionalLong.empty(), Optional.empty(), OptionalInt.empty());
    }

    @Override
    public Token at() {
      return path.get(0);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A subquery. */
  record Derived(Token at, Query query) implements TableReference {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Values(Token at, List<List<Expression>> rows) implements TableReference {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** It may read the tables to its left. LATERAL VIEW is a cross join with one. */
  record TableFunction(Expression.Call call) implements TableReference {
    @Override
    public Token at() {
      return call.at();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A table that may read those to its left. */
  record Lateral(Token at, TableReference table) implements TableReference {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Without columns, the table keeps their names. */
  record Aliased(TableReference table, Token alias, List<Token> columns) implements TableReference {
    @Override
    public Token at() {
      return table.at();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** At most one of NATURAL, USING and ON is given. A comma is an inner join with none. */
  record Join(
      Token at,
      Kind kind,
      TableReference left,
      TableReference right,
      boolean natural,
      List<Token> using,
      Optional<Expression> on)
      implements TableReference {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI
    }

    public static Join cross(Token at, TableReference left, TableReference right) {
      return new Join(at, Kind.INNER, left, right, false, List.of(), Optional.empty());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A column for each of some values and each aggregate. */
  record Pivot(
      Token at,
      TableReference table,
      List<SelectItem> aggregates,
      List<Token> columns,
      List<SelectItem> values)
      implements TableReference {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A row for each of some sets of columns. */
  record Unpivot(
      Token at,
      TableReference table,
      boolean includesNulls,
      List<Token> valueNames,
      Token labelName,
      List<Source> sources)
      implements TableReference {
    /** Without a label, it is called by its columns. */
    public record Source(List<Expression.Name> columns, Optional<Token> label) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Rows that a statement has computed already. No text is parsed as this. */
  record Computed(Token at, Plan rows) implements TableReference {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * {@code |> WHERE}. The names of the tables in it stay usable, as they do after {@link Edited}.
   */
  record Filtered(Token at, TableReference table, Expression condition) implements TableReference {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * One column of {@code |> EXTEND}, {@code |> SET} or {@code |> DROP}.
   *
   * @param removed a column that goes, and whose place an added one takes
   */
  record Edited(Token at, TableReference table, Optional<Token> removed, Optional<SelectItem> added)
      implements TableReference {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
