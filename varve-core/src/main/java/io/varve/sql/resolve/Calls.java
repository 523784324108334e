package io.varve.sql.resolve;

import io.varve.Column;
import io.varve.Type;
import io.varve.function.Functions;
import io.varve.function.Lambda;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.SortItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Binds calls of functions by name: scalar ones, aggregates, and those that are special forms. */
final class Calls {
  /** Their first operand is a unit, which may be a bare word. */
  private static final Set<String> WITH_UNIT =
      Set.of(
          "extract",
          "timestampadd",
          "timestampdiff",
          "timediff",
          "dateadd",
          "date_add",
          "datediff",
          "date_diff");

  private final Names names;
  private final Expression.Call call;
  private final List<SortItem> order;
  private final Token token;
  private final String function;

  private Calls(Expression.Call call, List<SortItem> order, Names names) {
    this.call = call;
    this.order = order;
    this.names = names;
    token = call.at();
    function = call.function();
  }

  /**
   * @param order that of WITHIN GROUP
   */
  static Expr bind(Expression.Call call, List<SortItem> order, Names names) {
    Calls binder = new Calls(call, order, names);
    if (!order.isEmpty() && !binder.isAggregate()) {
      throw call.at().error(call.function() + " is not an aggregate", "leave out WITHIN GROUP");
    }
    return call.over().isPresent()
        ? binder.windowed(new Windows(call.over().get(), names))
        : binder.plain();
  }

  private boolean isAggregate() {
    return Functions.aggregateNames().contains(function);
  }

  private Expr windowed(Windows window) {
    if (Windows.isFunction(function) && call.filter().isEmpty() && !call.distinct()) {
      return window.function(function, operands(names), call.ignoreNulls(), token);
    } else if (!isAggregate()) {
      throw token.error(
          function + " is not a function that can have this OVER",
          "use an aggregate or a window function");
    }
    return aggregation(names, each -> window.aggregate(each, token));
  }

  private Expr plain() {
    if (isAggregate()) {
      return aggregation(names.columnsFirst(), each -> aggregate(each, names.context()));
    } else if (Windows.isFunction(function)) {
      throw token.error(function + " needs a window", "add OVER (ORDER BY …)");
    } else if (!call.isPlain()) {
      throw token.error(
          function + " is not an aggregate", "leave out DISTINCT, FILTER and IGNORE NULLS");
    } else if (call.isGenerator()) {
      throw token.error(
          function + " cannot be part of an expression",
          "make it an item of the select list, or use LATERAL VIEW");
    }
    return switch (function) {
      case "cast", "try_cast" ->
          throw token.error("this cast has no type", "write CAST(value AS type)");
      case "struct" ->
          new Expressions(names)
              .bind(
                  new Expression.Struct(
                      token, call.arguments().stream().map(SelectItem::new).toList(), false));
      case "grouping" -> grouping().castTo(Type.TINYINT);
      case "grouping_id" -> grouping();
      case "arrays_zip" -> zipped(scalar());
      default ->
          call.arguments().stream().anyMatch(Expression.Lambda.class::isInstance)
                  || (!Functions.scalarNames().contains(function)
                      && Functions.higherOrderNames().contains(function))
              ? higherOrder()
              : scalar();
    };
  }

  /** An aggregate of outer columns alone belongs to the outer query. */
  private Expr aggregate(Aggregation aggregation, Context context) {
    Deferred value = new Deferred.Aggregated(aggregation);
    List<Expr.Ref> refs =
        value.operands().stream().flatMap(operand -> Exprs.refs(operand).stream()).toList();
    Correlation outer = context.outer();
    if (outer != null
        && !refs.isEmpty()
        && refs.stream().allMatch(ref -> outer.argument(ref).isPresent())) {
      Aggregation outside =
          Exprs.map(aggregation, e -> Exprs.mapRefs(e, ref -> outer.argument(ref).orElseThrow()));
      return outer.parameter(aggregate(outside, outer.around().context()));
    }
    return context.placeholders().add(value, aggregation.type(), token);
  }

  private Expr aggregation(Names inside, Function<Aggregation, Expr> column) {
    boolean distinct = call.distinct();
    boolean ofRows =
        function.equals("count")
            && !distinct
            && call.arguments().size() == 1
            && call.arguments().get(0) instanceof Expression.Star star
            && star.table().isEmpty()
            && star.except().isEmpty();
    List<Expr> given = ofRows ? List.of() : operands(inside);
    if (call.ignoreNulls() && !function.matches("first|last|(first|last|any)_value")) {
      throw token.error(function + " does not take IGNORE NULLS", "leave it out");
    }
    List<Expr> operands =
        call.ignoreNulls() ? Positions.concat(given, List.of(Expr.of(true))) : given;
    Expr condition = call.filter().map(new Expressions(inside)::condition).orElse(Expr.of(true));
    List<SortKey> keys =
        order.stream()
            .map(
                item ->
                    new SortKey(
                        new Expressions(inside).bind(item.value()),
                        item.descending(),
                        item.nullsFirst()))
            .toList();
    return Errors.at(
        token, () -> Functions.aggregate(function, operands, distinct, condition, keys, column));
  }

  private List<Expr> operands(Names visible) {
    List<Expr> operands = new ArrayList<>();
    for (Expression node : call.arguments()) {
      if (node instanceof Expression.Star star) {
        operands.addAll(Positions.values(SelectList.star(star, visible)));
      } else if (operands.isEmpty() && takesUnit() && node instanceof Expression.Name unit) {
        operands.add(Expr.of(unit.at().value()));
      } else {
        operands.add(new Expressions(visible).bind(node));
      }
    }
    return operands;
  }

  private boolean takesUnit() {
    return WITH_UNIT.contains(function)
        && (function.equals("extract") || call.arguments().size() == 3);
  }

  private Expr scalar() {
    if (!Functions.scalarNames().contains(function) && !takesUnit()) {
      Set<String> known = new HashSet<>(Functions.scalarNames());
      known.addAll(Functions.aggregateNames());
      known.addAll(Windows.functions());
      known.addAll(Functions.higherOrderNames());
      throw Errors.unknown(
          token,
          "supported function",
          function,
          known,
          "docs/functions.md lists those that there are");
    }
    List<Expr> operands = operands(names);
    String name =
        takesUnit() && !function.equals("extract")
            ? (function.endsWith("add") ? "timestampadd" : "timestampdiff")
            : function;
    return Errors.at(token, () -> Functions.call(name, operands));
  }

  /**
   * The arguments from the first lambda on are all lambdas, or stand for ones that ignore their
   * parameter.
   */
  private Expr higherOrder() {
    List<Expression> arguments = call.arguments();
    int first =
        (int)
            Math.min(
                arguments.stream().takeWhile(node -> !(node instanceof Expression.Lambda)).count(),
                Math.max(0, arguments.size() - 1));
    List<Expr> operands = new Expressions(names).all(arguments.subList(0, first));
    return Errors.at(
        token,
        () ->
            Functions.call(
                function, operands, arguments.stream().skip(first).map(this::lambda).toList()));
  }

  private Lambda lambda(Expression node) {
    if (!(node instanceof Expression.Lambda lambda)) {
      return new Lambda(0, values -> new Expressions(names).bind(node));
    }
    List<String> parameters =
        lambda.parameters().stream().map(name -> name.value().toLowerCase(Locale.ROOT)).toList();
    if (Set.copyOf(parameters).size() < parameters.size()) {
      throw lambda.at().error("this lambda names a parameter twice", "rename one");
    }
    return new Lambda(
        parameters.size(),
        values ->
            new Expressions(
                    names.withVariables(
                        IntStream.range(0, values.size())
                            .mapToObj(i -> values.get(i).as(parameters.get(i)))
                            .toList()))
                .bind(lambda.body()));
  }

  /** The field of an array that is a column is named after it. */
  private Expr zipped(Expr arrays) {
    List<Column> fields =
        new ArrayList<>(((Type.Struct) Types.parts(arrays.type()).get(0)).fields());
    for (int i = 0; i < Math.min(fields.size(), call.arguments().size()); i++) {
      Expression node = call.arguments().get(i);
      if (!(node instanceof Expression.Cast)) {
        fields.set(
            i,
            new Column(SelectList.name(node).orElse(fields.get(i).name()), fields.get(i).type()));
      }
    }
    if (fields.stream().map(field -> field.name().toLowerCase(Locale.ROOT)).distinct().count()
        < fields.size()) {
      throw Errors.unsupported(
          token, "arrays_zip of two arrays with one name", "give one an alias first");
    }
    return Functions.coerce(arrays, new Type.ArrayOf(new Type.Struct(fields)));
  }

  private Expr grouping() {
    if (function.equals("grouping") && call.arguments().size() != 1) {
      throw token.error("grouping takes one key", "use grouping_id for several");
    }
    Deferred bits = new Deferred.GroupingBits(operands(names.columnsFirst()));
    return names.context().placeholders().add(bits, Type.BIGINT, token);
  }
}
