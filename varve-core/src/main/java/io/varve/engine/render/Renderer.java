package io.varve.engine.render;

import static java.util.stream.Collectors.joining;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Frame;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a plan as one SQL query: a chain of common table expressions, whose columns are {@code c0,
 * c1, …}. No name or value of a user's appears in it except through the dialect's quoting.
 */
public final class Renderer {
  private final Dialect dialect;
  private final IdentityHashMap<Plan, String> names = new IdentityHashMap<>();
  private final List<String> steps = new ArrayList<>();

  private final String prefix;
  private final Set<Plan> shared;

  private Renderer(Plan root, Dialect dialect, String prefix) {
    shared = Plans.shared(root);
    this.dialect = dialect;
    this.prefix = prefix;
  }

  public static String render(Plan plan, Dialect dialect) {
    Plan standard = Plans.rewrite(plan, Renderer::restated);
    return render(ProjectionMerging.of(EvaluationOrder.explicit(standard)), dialect, "s");
  }

  private static Plan restated(Plan node) {
    if (node instanceof Plan.Differences differences) {
      return differences.asJoin();
    }
    return node instanceof Plan.Union union ? UnionMerging.merged(union) : node;
  }

  private static String render(Plan plan, Dialect dialect, String prefix) {
    Renderer renderer = new Renderer(plan, dialect, prefix);
    String last = renderer.select(plan);
    return renderer.steps.isEmpty()
        ? last
        : "WITH\n" + String.join(",\n", renderer.steps) + "\n" + last;
  }

  /** The name of the column at a position. */
  public static String column(int position) {
    return "c" + position;
  }

  /** A select list that names each expression by its position. */
  public static String outputs(List<String> expressions) {
    if (expressions.isEmpty()) {
      // SQL has no rows without columns.
      return "TRUE AS nothing";
    }
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> aliased(expressions.get(i), column(i)))
        .collect(joining(", "));
  }

  /** The same, with a star if the expressions start with all the columns of a table. */
  public static String outputs(List<String> expressions, String table, int width) {
    if (width == 0
        || expressions.size() < width
        || !expressions.subList(0, width).equals(columns(table, width))) {
      return outputs(expressions);
    }
    return Stream.concat(
            Stream.of(table + ".*"),
            IntStream.range(width, expressions.size())
                .mapToObj(i -> aliased(expressions.get(i), column(i))))
        .collect(joining(", "));
  }

  private static String aliased(String expression, String name) {
    return expression.endsWith("." + name) ? expression : expression + " AS " + name;
  }

  private String name(Plan plan) {
    if (plan instanceof Plan.Materialized materialized) {
      return materialized.name();
    } else if (plan instanceof Plan.Placeholder placeholder) {
      return placeholder.name();
    }
    String name = names.get(plan);
    if (name == null) {
      String select = select(plan);
      name = prefix + steps.size();
      steps.add(name + " AS (" + select + ")");
      // A leaf is written anew for each reader, whose filters and columns then reach the files.
      if (!(plan instanceof Plan.Scan)) {
        names.put(plan, name);
      }
    }
    return name;
  }

  private String from(Plan input) {
    return " FROM " + name(input) + " t";
  }

  private String select(Plan plan) {
    return switch (plan.tag()) {
      case SOURCE ->
          throw new IllegalArgumentException(
              "a table that was never bound: " + ((Plan.Source) plan).name());
      case SCAN -> scan((Plan.Scan) plan);
      case MATERIALIZED, PLACEHOLDER -> "SELECT *" + from(plan);
      case VALUES -> Plans.isEmpty(plan) ? nothing(plan) : values((Plan.Values) plan);
      case PREVIOUS -> "SELECT * FROM " + ((Plan.Previous) plan).name();
      case FILTER -> filtered("*", (Plan.Filter) plan);
      case PROJECT -> project((Plan.Project) plan);
      case JOIN -> join((Plan.Join) plan, Positions.refs(plan));
      case DIFFERENCES -> throw new IllegalArgumentException("differences that were not restated");
      case AGGREGATE -> aggregate((Plan.Aggregate) plan);
      case WINDOW -> window((Plan.Window) plan);
      case UNION -> Plans.inputs(plan).stream().map(this::branch).collect(joining(" UNION ALL "));
      case REPEAT -> {
        Plan.Repeat repeat = (Plan.Repeat) plan;
        yield dialect.repeat(name(repeat.input()) + " t", expr(repeat.times()));
      }
      case EXPLODE -> {
        Plan.Explode explode = (Plan.Explode) plan;
        yield dialect.explode(explode, name(explode.input()) + " t", expr(explode.collection()));
      }
      case RECURSIVE -> recursive((Plan.Recursive) plan);
      case SORT -> sorted("*", (Plan.Sort) plan);
    };
  }

  private String scan(Plan.Scan scan) {
    return scan.files().isEmpty() ? nothing(scan) : dialect.scan(scan);
  }

  /** An input of a union. One that is a single SELECT needs no name. */
  private String branch(Plan input) {
    boolean plain =
        input instanceof Plan.Project project
            ? !(project.input() instanceof Plan.Sort)
            : input instanceof Plan.Filter || input instanceof Plan.Join;
    return plain && !shared.contains(input) ? select(input) : "SELECT *" + from(input);
  }

  private String project(Plan.Project project) {
    Plan input = project.input();
    List<Expr> values = Positions.values(project.outputs());
    if (input instanceof Plan.Join join && !shared.contains(join)) {
      return join(join, values);
    }
    String list = outputs(values.stream().map(this::expr).toList(), "t", Positions.width(input));
    if (input instanceof Plan.Filter filter && !shared.contains(filter)) {
      return filtered(list, filter);
    }
    return input instanceof Plan.Sort sort ? sorted(list, sort) : "SELECT " + list + from(input);
  }

  /** The step's operators are written inside the loop, since they read its rounds. */
  private String recursive(Plan.Recursive loop) {
    String step = render(loop.step(), dialect, loop.name() + "_");
    return "SELECT * FROM (WITH RECURSIVE %1$s AS (SELECT *%2$s UNION ALL (%3$s)) SELECT * FROM %1$s) t"
        .formatted(loop.name(), from(loop.seed()), step);
  }

  private String nothing(Plan plan) {
    List<String> nulls = plan.columns().stream().map(c -> expr(Expr.nullOf(c.type()))).toList();
    return "SELECT " + outputs(nulls) + " WHERE FALSE";
  }

  private String values(Plan.Values values) {
    int width = values.columns().size();
    String rows =
        values.rows().stream()
            .map(row -> "(" + (width == 0 ? "TRUE" : list(row)) + ")")
            .collect(joining(", "));
    String header =
        IntStream.range(0, Math.max(1, width)).mapToObj(Renderer::column).collect(joining(", "));
    return "SELECT "
        + outputs(columns("t", width), "t", width)
        + " FROM (VALUES "
        + rows
        + ") t("
        + header
        + ")";
  }

  /** Some values over a join's columns. */
  private String join(Plan.Join join, List<Expr> values) {
    int width = join.left().columns().size();
    List<String> both = new ArrayList<>(columns("l", width));
    both.addAll(columns("r", join.right().columns().size()));
    return "SELECT %s FROM %s l %s JOIN %s r ON %s"
        .formatted(
            outputs(values.stream().map(value -> expr(value, both::get)).toList(), "l", width),
            name(join.left()),
            join.kind(),
            name(join.right()),
            expr(join.on(), both::get));
  }

  private String aggregate(Plan.Aggregate aggregate) {
    List<String> list = new ArrayList<>();
    aggregate.keys().forEach(key -> list.add(expr(key.value())));
    for (Aggregation call : aggregate.aggregates()) {
      list.add(aggregation(call, ""));
    }
    String groups =
        IntStream.rangeClosed(1, aggregate.keys().size())
            .mapToObj(String::valueOf)
            .collect(joining(", "));
    return "SELECT "
        + outputs(list)
        + (list.isEmpty() ? "" : from(aggregate.input()))
        + (groups.isEmpty() ? "" : " GROUP BY " + groups);
  }

  private String aggregation(Aggregation call, String over) {
    String filter =
        call.filter().equals(Expr.of(true)) ? "" : " FILTER (WHERE " + expr(call.filter()) + ")";
    return dialect.aggregate(
        call, call.operands().stream().map(this::expr).toList(), filter + over);
  }

  private String window(Plan.Window window) {
    String partition =
        window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition());
    List<String> list = new ArrayList<>(columns("t", window.input().columns().size()));
    for (WindowCall call : window.calls()) {
      String frame = call.frame().equals(Frame.DEFAULT) ? "" : frame(call.frame());
      String over = " OVER (" + partition + orderBy(window.order()) + frame + ")";
      list.add(
          call.aggregate().isPresent()
              ? aggregation(call.aggregate().get(), over)
              : dialect.window(call, call.operands().stream().map(this::expr).toList(), over));
    }
    return "SELECT " + outputs(list, "t", Positions.width(window.input())) + from(window.input());
  }

  private static String frame(Frame frame) {
    return " %s BETWEEN %s AND %s"
        .formatted(
            frame.unit(),
            frame.from().map(Renderer::bound).orElse("UNBOUNDED PRECEDING"),
            frame.to().map(Renderer::bound).orElse("UNBOUNDED FOLLOWING"));
  }

  private static String bound(BigDecimal offset) {
    return offset.signum() == 0
        ? "CURRENT ROW"
        : offset.abs().toPlainString() + (offset.signum() < 0 ? " PRECEDING" : " FOLLOWING");
  }

  private String filtered(String list, Plan.Filter filter) {
    return "SELECT " + list + from(filter.input()) + " WHERE " + expr(filter.condition());
  }

  private String sorted(String list, Plan.Sort sort) {
    return "SELECT "
        + list
        + from(sort.input())
        + orderBy(sort.order())
        + (sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "")
        + (sort.offset() > 0 ? " OFFSET " + sort.offset() : "");
  }

  private String orderBy(List<SortKey> order) {
    List<String> keys = new ArrayList<>();
    for (SortKey key : order) {
      keys.add(
          expr(key.value())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return keys.isEmpty() ? "" : " ORDER BY " + String.join(", ", keys);
  }

  private static List<String> columns(String table, int width) {
    return IntStream.range(0, width).mapToObj(i -> table + "." + column(i)).toList();
  }

  private String list(List<? extends Expr> expressions) {
    return expressions.stream().map(this::expr).collect(joining(", "));
  }

  private String expr(Expr expr) {
    return expr(expr, i -> "t." + column(i));
  }

  private String expr(Expr expr, IntFunction<String> input) {
    return switch (expr.tag()) {
      case REF -> input.apply(((Expr.Ref) expr).index());
      case LITERAL -> dialect.literal((Expr.Literal) expr);
      case CALL ->
          dialect.call(
              (Expr.Call) expr, Exprs.operands(expr).stream().map(e -> expr(e, input)).toList());
      case CAST -> dialect.cast((Expr.Cast) expr, expr(((Expr.Cast) expr).operand(), input));
      case IF -> cases(expr, input);
    };
  }

  private String cases(Expr expr, IntFunction<String> input) {
    StringBuilder cases = new StringBuilder("CASE");
    Expr rest = expr;
    while (rest instanceof Expr.If branch) {
      cases.append(" WHEN ").append(expr(branch.condition(), input));
      cases.append(" THEN ").append(expr(branch.then(), input));
      rest = branch.otherwise();
    }
    return cases + " ELSE " + expr(rest, input) + " END";
  }
}
