package io.varve.sql.syntax;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An expression as it was written. Parentheses leave no node. */
public sealed interface Expression {
  /** The token that an error in it points to. */
  Token at();

  <R> R accept(Visitor<R> visitor);

  /** Has a method for each case, so that a new case does not compile until it is handled. */
  interface Visitor<R> {
    R visit(Literal node);

    R visit(Interval node);

    R visit(Name node);

    R visit(Star node);

    R visit(Field node);

    R visit(Subscript node);

    R visit(Cast node);

    R visit(Operation node);

    R visit(Comparison node);

    R visit(Logical node);

    R visit(Not node);

    R visit(IsNull node);

    R visit(IsTruth node);

    R visit(Between node);

    R visit(LikeList node);

    R visit(Case node);

    R visit(Struct node);

    R visit(Call node);

    R visit(ScalarSubquery node);

    R visit(Exists node);

    R visit(InSubquery node);

    R visit(Lambda node);

    R visit(WithinGroup node);
  }

  /** A value that reads no column and has its type already. */
  record Literal(Token at, Expr value) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A sum of amounts of units.
   *
   * @param value empty if it has both months and days, and so can only be added to a time
   */
  record Interval(Token at, List<Part> parts, Optional<Expr> value) implements Expression {
    public record Part(Expr amount, String unit) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A dotted name. Only the tables can tell which of its parts are table, column and field. */
  record Name(List<Token> path) implements Expression {
    @Override
    public Token at() {
      return path.get(0);
    }

    /** Whether it is just this word, without backticks. */
    public boolean is(String word) {
      return path.size() == 1 && at().is(word);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code table.* EXCEPT (a, b)}, where both the table and the exceptions may be missing. */
  record Star(Token at, List<Token> table, List<Name> except) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code .name} after something other than a name. */
  record Field(Token at, Expression value, Token name) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Subscript(Token at, Expression value, Expression index) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** CAST, or with {@code orNull} TRY_CAST. */
  record Cast(Token at, Expression value, Type type, boolean orNull) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** An arithmetic, bitwise or text operator, by its name in the function table. */
  record Operation(Token at, String function, List<Expression> operands) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A comparison or an IN list, by its name in the function table. */
  record Comparison(Token at, String function, List<Expression> operands) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** AND, or else OR, of two or more conditions. */
  record Logical(Token at, boolean and, List<Expression> operands) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** NOT, also where it is part of a predicate such as NOT IN. */
  record Not(Token at, Expression condition) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record IsNull(Token at, Expression value) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** IS TRUE or IS FALSE. */
  record IsTruth(Token at, Expression condition, boolean truth) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Between(Token at, Expression value, Expression low, Expression high)
      implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code value [NOT] LIKE ANY (patterns)}, or ALL. The NOT applies to each pattern. */
  record LikeList(
      Token at,
      String function,
      boolean negated,
      boolean all,
      Expression value,
      List<Expression> patterns)
      implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A searched CASE. The last result, which has no condition, is that of ELSE. */
  record Case(Token at, List<Expression> conditions, List<Expression> results)
      implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code struct(a, b)}, or {@code (a, b)}, which is a tuple. */
  record Struct(Token at, List<SelectItem> fields, boolean isTuple) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A call of a scalar, aggregate, window or table function.
   *
   * @param function its name in lower case
   */
  record Call(
      Token at,
      String function,
      List<Expression> arguments,
      boolean distinct,
      boolean ignoreNulls,
      Optional<Expression> filter,
      Optional<WindowSpec> over)
      implements Expression {
    private static final Set<String> GENERATORS =
        Set.of(
            "explode",
            "explode_outer",
            "posexplode",
            "posexplode_outer",
            "inline",
            "inline_outer",
            "stack",
            "stack_outer",
            "json_tuple",
            "json_tuple_outer");

    public Call(Token at, String function, List<Expression> arguments) {
      this(at, function, arguments, false, false, Optional.empty(), Optional.empty());
    }

    /** Whether it is a function such as {@code explode}, which gives rows and not a value. */
    public boolean isGenerator() {
      return GENERATORS.contains(function);
    }

    /** Whether it has nothing but its arguments. */
    public boolean isPlain() {
      return !distinct && !ignoreNulls && filter.isEmpty() && over.isEmpty();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ScalarSubquery(Token at, Query query) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Exists(Token at, Query query) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record InSubquery(Token at, List<Expression> values, Query query) implements Expression {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The fields of a tuple, or else this expression alone. */
  default List<Expression> elements() {
    return this instanceof Struct struct && struct.isTuple()
        ? struct.fields().stream().map(SelectItem::value).toList()
        : List.of(this);
  }

  /** {@code (a, b) -> body}, as an argument of a function that takes one. */
  record Lambda(Token at, List<Token> parameters, Expression body) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code call WITHIN GROUP (ORDER BY …)}. The call has any FILTER and OVER. */
  record WithinGroup(Call call, List<SortItem> order) implements Expression {
    @Override
    public Token at() {
      return call.at();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
