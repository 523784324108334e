package io.varve.plan;

import io.varve.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed scalar expression over the columns of a plan's input. */
public sealed interface Expr {
  Type type();

  Tag tag();

  /** One for each kind. Switch on it without a default, so that a new one breaks the build. */
  enum Tag {
    REF,
    LITERAL,
    CALL,
    CAST,
    IF
  }

  /** The input column at a position. A join's condition sees its left columns, then its right. */
  record Ref(int index, Type type) implements Expr {
    /** Whether it stands for a value that the compiler of a query has yet to give a column. */
    public boolean isPlaceholder() {
      return index < 0;
    }

    @Override
    public Tag tag() {
      return Tag.REF;
    }
  }

  /** A constant, in the Java class that {@link Type} names. */
  record Literal(@Nullable Object value, Type type) implements Expr {
    @Override
    public Tag tag() {
      return Tag.LITERAL;
    }
  }

  record Call(Scalar function, List<Expr> operands, Type type) implements Expr {
    public Call {
      operands = List.copyOf(operands);
    }

    @Override
    public Tag tag() {
      return Tag.CALL;
    }
  }

  /** Where the value does not convert: NULL if {@code orNull}, else an error. */
  record Cast(Expr operand, Type type, boolean orNull) implements Expr {
    @Override
    public Tag tag() {
      return Tag.CAST;
    }
  }

  /**
   * {@code then} where the condition is TRUE, else {@code otherwise}. The other is not evaluated.
   */
  record If(Expr condition, Expr then, Expr otherwise) implements Expr {
    @Override
    public Type type() {
      return then.type();
    }

    @Override
    public Tag tag() {
      return Tag.IF;
    }
  }

  static Literal of(boolean value) {
    return new Literal(value, Type.BOOLEAN);
  }

  static Literal of(long value) {
    return new Literal(value, Type.BIGINT);
  }

  static Literal of(String value) {
    return new Literal(value, Type.STRING);
  }

  static Literal nullOf(Type type) {
    return new Literal(null, type);
  }

  /** The conjunction, which is TRUE of no conditions. */
  static Expr all(List<? extends Expr> conditions) {
    return connect(Operator.AND, conditions, of(true));
  }

  /** The disjunction, which is FALSE of no conditions. */
  static Expr any(List<? extends Expr> conditions) {
    return connect(Operator.OR, conditions, of(false));
  }

  private static Expr connect(Operator operator, List<? extends Expr> conditions, Expr neutral) {
    List<Expr> kept = new ArrayList<>(conditions);
    kept.removeIf(neutral::equals);
    return switch (kept.size()) {
      case 0 -> neutral;
      case 1 -> kept.get(0);
      default -> new Call(operator, kept, Type.BOOLEAN);
    };
  }

  default Expr and(Expr other) {
    return all(List.of(this, other));
  }

  default Expr or(Expr other) {
    return any(List.of(this, other));
  }

  default Expr not() {
    return new Call(Operator.NOT, List.of(this), Type.BOOLEAN);
  }

  default Expr isNull() {
    return new Call(Operator.IS_NULL, List.of(this), Type.BOOLEAN);
  }

  default Expr isNotNull() {
    return isNull().not();
  }

  default Expr equalTo(Expr other) {
    return new Call(Operator.EQUAL, List.of(this, other), Type.BOOLEAN);
  }

  /** Equal, with NULL matching NULL. */
  default Expr matches(Expr other) {
    return new Call(Operator.NULL_SAFE_EQUAL, List.of(this, other), Type.BOOLEAN);
  }

  /** The same value: as {@link #matches}, but −0.0 is not 0.0. */
  default Expr identicalTo(Expr other) {
    Expr same = identity().matches(other.identity());
    if (!Types.isFloating(type())) {
      return same;
    }
    // Only zeros need the costly look.
    return matches(other).and(new If(equalTo(of(0).castTo(type())), same, of(true)));
  }

  /** What to group or match by, to tell exactly this expression's distinct values apart. */
  default Expr identity() {
    return Types.equalMeansSame(type())
        ? this
        : new Call(Operator.CANONICAL_TEXT, List.of(this), Type.STRING);
  }

  default Expr lessThan(Expr other) {
    return new Call(Operator.LESS, List.of(this, other), Type.BOOLEAN);
  }

  default Expr atMost(Expr other) {
    return new Call(Operator.LESS_OR_EQUAL, List.of(this, other), Type.BOOLEAN);
  }

  default Expr orElse(Expr other) {
    return new Call(Operator.COALESCE, List.of(this, other), type());
  }

  default Expr negate() {
    return new Call(Operator.NEGATE, List.of(this), type());
  }

  default Expr castTo(Type target) {
    return type().equals(target) ? this : new Cast(this, target, false);
  }

  default Named as(String name) {
    return new Named(name, this);
  }
}
