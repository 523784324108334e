package io.varve.derive;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * A view's plan as text, whose hash is the fingerprint that the view stores. The labels here, and
 * the names of functions and enum constants, are therefore part of the stored format: when a plan's
 * text changes, its view is rebuilt once. No class or field name is part of it.
 */
final class PlanEncoding {
  private final IdentityHashMap<Plan, Integer> numbers = new IdentityHashMap<>();

  private PlanEncoding() {}

  /**
   * A line for each operator. An input stands for its number, so the text grows with the plan's
   * nodes and not with its paths.
   */
  static String of(Plan plan) {
    PlanEncoding encoding = new PlanEncoding();
    StringBuilder text = new StringBuilder();
    for (Plan node : Plans.nodes(plan)) {
      text.append(encoding.operator(node)).append('\n');
      encoding.numbers.put(node, encoding.numbers.size());
    }
    return text.toString();
  }

  private String operator(Plan node) {
    List<String> inputs = Plans.inputs(node).stream().map(this::input).toList();
    return switch (node.tag()) {
      case SOURCE -> {
        Plan.Source table = (Plan.Source) node;
        yield "Source[name=%s, version=%s, columns=%s]"
            .formatted(table.name(), optional(table.version()), columns(node.columns()));
      }
      case VALUES ->
          "Values[columns=%s, rows=%s]"
              .formatted(
                  columns(node.columns()), list(((Plan.Values) node).rows(), PlanEncoding::exprs));
      case PREVIOUS ->
          "Previous[name=%s, columns=%s]"
              .formatted(((Plan.Previous) node).name(), columns(node.columns()));
      case FILTER ->
          "Filter[input=%s, condition=%s]"
              .formatted(inputs.get(0), expr(((Plan.Filter) node).condition()));
      case PROJECT ->
          "Project[input=%s, outputs=%s]"
              .formatted(inputs.get(0), named(((Plan.Project) node).outputs()));
      case JOIN -> {
        Plan.Join join = (Plan.Join) node;
        yield "Join[kind=%s, left=%s, right=%s, on=%s]"
            .formatted(join.kind().name(), inputs.get(0), inputs.get(1), expr(join.on()));
      }
      case AGGREGATE -> {
        Plan.Aggregate groups = (Plan.Aggregate) node;
        yield "Aggregate[input=%s, keys=%s, aggregates=%s]"
            .formatted(
                inputs.get(0),
                named(groups.keys()),
                list(groups.aggregates(), PlanEncoding::aggregation));
      }
      case WINDOW -> {
        Plan.Window window = (Plan.Window) node;
        yield "Window[input=%s, partition=%s, order=%s, calls=%s]"
            .formatted(
                inputs.get(0),
                exprs(window.partition()),
                order(window.order()),
                list(window.calls(), PlanEncoding::windowCall));
      }
      case UNION -> "Union[inputs=%s]".formatted(list(inputs, input -> input));
      case REPEAT ->
          "Repeat[input=%s, times=%s]".formatted(inputs.get(0), expr(((Plan.Repeat) node).times()));
      case EXPLODE -> {
        Plan.Explode explode = (Plan.Explode) node;
        yield "Explode[input=%s, collection=%s, outer=%s]"
            .formatted(inputs.get(0), expr(explode.collection()), explode.outer());
      }
      case RECURSIVE ->
          "Recursive[name=%s, seed=%s, step=%s]"
              .formatted(((Plan.Recursive) node).name(), inputs.get(0), inputs.get(1));
      case SORT -> {
        Plan.Sort sort = (Plan.Sort) node;
        yield "Sort[input=%s, order=%s, offset=%s, limit=%s]"
            .formatted(inputs.get(0), order(sort.order()), sort.offset(), optional(sort.limit()));
      }
      case SCAN, MATERIALIZED, PLACEHOLDER, DIFFERENCES ->
          throw new IllegalArgumentException("no query has the operator " + node.tag());
    };
  }

  private String input(Plan input) {
    return "Held[name=#%s, columns=%s, rows=0]"
        .formatted(numbers.get(input), columns(input.columns()));
  }

  private static String expr(Expr expr) {
    List<String> operands = new ArrayList<>();
    for (Expr operand : Exprs.operands(expr)) {
      operands.add(expr(operand));
    }
    return switch (expr.tag()) {
      case REF -> "Ref[index=" + ((Expr.Ref) expr).index() + ", type=" + expr.type() + "]";
      case LITERAL ->
          "Literal[value=" + ((Expr.Literal) expr).value() + ", type=" + expr.type() + "]";
      case CALL ->
          "Call[function=%s, operands=%s, type=%s]"
              .formatted(
                  ((Expr.Call) expr).function().name(),
                  list(operands, operand -> operand),
                  expr.type());
      case CAST ->
          "Cast[operand=%s, type=%s, orNull=%s]"
              .formatted(operands.get(0), expr.type(), ((Expr.Cast) expr).orNull());
      case IF ->
          "If[condition=%s, then=%s, otherwise=%s]"
              .formatted(operands.get(0), operands.get(1), operands.get(2));
    };
  }

  private static String aggregation(Aggregation call) {
    return "Aggregation[name=%s, kind=%s, operands=%s, distinct=%s, filter=%s, type=%s]"
        .formatted(
            call.name(),
            call.kind().name(),
            exprs(call.operands()),
            call.distinct(),
            expr(call.filter()),
            call.type());
  }

  private static String windowCall(WindowCall call) {
    Frame frame = call.frame();
    return "WindowCall[name=%s, kind=%s, operands=%s, type=%s, frame=%s, ignoreNulls=%s, aggregate=%s]"
        .formatted(
            call.name(),
            call.kind().name(),
            exprs(call.operands()),
            call.type(),
            "Frame[unit=%s, from=%s, to=%s]"
                .formatted(frame.unit().name(), optional(frame.from()), optional(frame.to())),
            call.ignoreNulls(),
            optional(call.aggregate().map(PlanEncoding::aggregation)));
  }

  private static String order(List<SortKey> keys) {
    return list(
        keys,
        key ->
            "SortKey[value=%s, descending=%s, nullsFirst=%s]"
                .formatted(expr(key.value()), key.descending(), key.nullsFirst()));
  }

  private static String named(List<Named> outputs) {
    return list(
        outputs, output -> "Named[name=" + output.name() + ", value=" + expr(output.value()) + "]");
  }

  private static String columns(List<Column> columns) {
    return list(columns, column -> column.name() + " " + column.type());
  }

  private static String exprs(List<? extends Expr> exprs) {
    return list(exprs, PlanEncoding::expr);
  }

  private static String optional(Optional<?> value) {
    return value.map(present -> "Optional[" + present + "]").orElse("Optional.empty");
  }

  private static String optional(OptionalLong value) {
    return value.isPresent() ? "OptionalLong[" + value.getAsLong() + "]" : "OptionalLong.empty";
  }

  private static <T> String list(List<T> elements, Function<T, String> encode) {
    return elements.stream().map(encode).collect(joining(", ", "[", "]"));
  }
}
