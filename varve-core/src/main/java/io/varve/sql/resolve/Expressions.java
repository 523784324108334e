package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Constants;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Types;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.QueryLimits;
import io.varve.sql.syntax.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Binds scalar expressions. The function table decides every type and every coercion. */
final class Expressions implements Expression.Visitor<Expr> {
  /** The functions that can be called without parentheses. */
  private static final Set<String> NILADIC =
      Set.of("current_date", "current_timestamp", "localtimestamp");

  private final Names names;

  Expressions(Names names) {
    this.names = names;
  }

  /** The value of what must be a whole constant. */
  static long whole(Expr value, Token token, String what) {
    if (Constants.fold(value) instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && Types.isIntegral(value.type())) {
      return number.longValue();
    }
    throw token.error(what + " must be a whole number", "write it out as one");
  }

  List<Expr> all(List<Expression> nodes) {
    List<Expr> values = new ArrayList<>(nodes.size());
    for (Expression node : nodes) {
      values.add(bind(node));
    }
    return values;
  }

  Expr condition(Expression node) {
    Expr value = bind(node);
    if (value.type().equals(Type.VOID)) {
      return Expr.nullOf(Type.BOOLEAN);
    } else if (!value.type().equals(Type.BOOLEAN)) {
      throw node.at()
          .error(
              "a condition must be BOOLEAN, and this is " + value.type(),
              "compare it with something");
    }
    return value;
  }

  Expr bind(Expression node) {
    Optional<Expr> key = names.hiddenKey(node);
    Expr value = key.isPresent() ? key.get() : node.accept(this);
    QueryLimits.requireSmall(value, node.at());
    return value;
  }

  @Override
  public Expr visit(Expression.Literal literal) {
    return literal.value();
  }

  @Override
  public Expr visit(Expression.Interval interval) {
    return interval
        .value()
        .orElseThrow(
            () ->
                Errors.unsupported(
                    interval.at(),
                    "an INTERVAL of both months and days as a value",
                    "add it to a date or a timestamp, or use make_interval"));
  }

  @Override
  public Expr visit(Expression.Lambda lambda) {
    throw Errors.unsupported(
        lambda.at(),
        "a lambda in this place",
        "give it to a function such as transform, after its other arguments");
  }

  @Override
  public Expr visit(Expression.WithinGroup ordered) {
    return Calls.bind(ordered.call(), ordered.order(), names);
  }

  @Override
  public Expr visit(Expression.Name name) {
    String word = Token.dotted(name.path()).toLowerCase(Locale.ROOT);
    if (word.equals("grouping__id")) {
      return names
          .find(name.path())
          .orElseGet(() -> bind(new Expression.Call(name.at(), "grouping_id", List.of())));
    }
    return NILADIC.contains(word)
        ? names.find(name.path()).orElseGet(() -> call(name, word, List.of()))
        : names.resolve(name.path());
  }

  @Override
  public Expr visit(Expression.Star star) {
    throw Errors.unsupported(star.at(), "* in this place", "name the columns");
  }

  @Override
  public Expr visit(Expression.Field field) {
    Expr value = bind(field.value());
    return Errors.at(field.name(), () -> Functions.field(value, field.name().value()));
  }

  @Override
  public Expr visit(Expression.Subscript subscript) {
    Expr value = bind(subscript.value());
    Expr index = bind(subscript.index());
    return Errors.at(subscript.index().at(), () -> Functions.item(value, index));
  }

  @Override
  public Expr visit(Expression.Cast cast) {
    Expr value = bind(cast.value());
    return Errors.at(cast.at(), () -> Functions.cast(value, cast.type(), cast.orNull()));
  }

  @Override
  public Expr visit(Expression.Operation operation) {
    Optional<Expr> shifted = Intervals.shift(operation, this);
    return shifted.isPresent()
        ? shifted.get()
        : call(operation, operation.function(), all(operation.operands()));
  }

  @Override
  public Expr visit(Expression.Comparison comparison) {
    return call(
        comparison,
        comparison.function(),
        CharPadding.aligned(comparison.operands().stream().map(this::operand).toList()));
  }

  @Override
  public Expr visit(Expression.Logical logical) {
    List<Expr> terms = new ArrayList<>();
    for (Expression operand : logical.operands()) {
      Expr term = condition(operand);
      terms.addAll(logical.and() ? Exprs.conjuncts(term) : Exprs.disjuncts(term));
    }
    return logical.and() ? Expr.all(terms) : Expr.any(terms);
  }

  @Override
  public Expr visit(Expression.Not not) {
    return condition(not.condition()).not();
  }

  @Override
  public Expr visit(Expression.IsNull test) {
    return bind(test.value()).isNull();
  }

  @Override
  public Expr visit(Expression.IsTruth test) {
    return condition(test.condition()).matches(Expr.of(test.truth()));
  }

  @Override
  public Expr visit(Expression.Between between) {
    List<Expr> values = all(List.of(between.value(), between.low(), between.high()));
    return call(between, ">=", values.subList(0, 2))
        .and(call(between, "<=", List.of(values.get(0), values.get(2))));
  }

  @Override
  public Expr visit(Expression.LikeList like) {
    Expr value = bind(like.value());
    List<Expr> matches =
        all(like.patterns()).stream()
            .map(pattern -> call(like, like.function(), List.of(value, pattern)))
            .map(match -> like.negated() ? match.not() : match)
            .toList();
    return like.all() ? Expr.all(matches) : Expr.any(matches);
  }

  @Override
  public Expr visit(Expression.Case choice) {
    List<Expr> conditions = choice.conditions().stream().map(this::condition).toList();
    List<Expr> results = all(choice.results());
    return Errors.at(choice.at(), () -> Functions.caseWhen(conditions, results));
  }

  /** Fields are named after their columns or aliases, and otherwise by position. */
  @Override
  public Expr visit(Expression.Struct struct) {
    List<Named> fields = new ArrayList<>();
    for (SelectItem item : struct.fields()) {
      List<Named> columns =
          item.value() instanceof Expression.Star star
              ? SelectList.star(star, names)
              : List.of(
                  bind(item.value())
                      .as(SelectList.name(item.value()).orElse("col" + (fields.size() + 1))));
      fields.addAll(Queries.rename(columns, item.aliases()));
    }
    return call(
        struct,
        "named_struct",
        fields.stream().flatMap(field -> Stream.of(Expr.of(field.name()), field.value())).toList());
  }

  @Override
  public Expr visit(Expression.Call call) {
    return Calls.bind(call, List.of(), names);
  }

  @Override
  public Expr visit(Expression.ScalarSubquery subquery) {
    return Subqueries.scalar(subquery.query(), names);
  }

  @Override
  public Expr visit(Expression.Exists exists) {
    return Subqueries.exists(exists.query(), names);
  }

  @Override
  public Expr visit(Expression.InSubquery in) {
    return Subqueries.in(all(in.values()), in.query(), names);
  }

  private CharPadding.Operand operand(Expression node) {
    Expr value = bind(node);
    return new CharPadding.Operand(
        value,
        node instanceof Expression.Name name && value.type().equals(Type.STRING)
            ? names.width(name.path())
            : OptionalInt.empty());
  }

  private static Expr call(Expression node, String function, List<Expr> operands) {
    return Errors.at(node.at(), () -> Functions.call(function, operands));
  }
}
