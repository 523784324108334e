package io.varve.history.source;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.PerValues;
import io.varve.history.state.SourcePosition;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code S⁺ = { s ∈ S | τ < version(s) ≤ u }}, with a τ and a u for each PER value. */
public final class VersionWindow {
  private static final String BOUND = "(bound)";

  /**
   * The window of one run.
   *
   * @param upper u, for each PER value
   * @param next the position, with u as the next τ
   */
  record Bounds(Plan upper, SourcePosition.Counter next, Problems problems) {}

  /**
   * The steps that fix the window.
   *
   * @param rows stands for the rows within it
   */
  record Steps(Step<Bounds> bounds, Plan rows) {}

  private final RunContext context;
  private final PinnedTable source;
  private final Counter counter;
  private final List<String> per;
  private final Optional<SourcePosition.Counter> last;
  private final List<Column> columns;
  private final Plan lower;

  public VersionWindow(RunContext context, PinnedTable source, Counter counter) {
    this.context = context;
    this.source = source;
    this.counter = counter;
    per = context.definition().per();
    last =
        source
            .position()
            .map(SourcePosition::counter)
            .filter(found -> found.column().equals(counter.column()));
    Scope row = source.named(Plan.empty(source.table().columns())).scope();
    columns =
        new ArrayList<>(per.stream().map(name -> new Column(name, row.ref(name).type())).toList());
    columns.add(
        new Column(
            BOUND,
            context
                .definition()
                .types()
                .getOrDefault(counter.column(), row.ref(counter.column()).type())));
    PerValues.requireText(new Column(counter.column(), type()), "VERSION");
    lower = PerValues.values(columns, last.map(SourcePosition.Counter::bounds).orElse(List.of()));
  }

  private Type type() {
    return columns.get(per.size()).type();
  }

  private Expr version(Scope row) {
    return typed(row.ref(counter.column()), type());
  }

  /**
   * Casts a version to the type that the user gave it. The result is NULL if it does not convert.
   */
  static Expr typed(Expr version, Type type) {
    return version.type().equals(type) ? version : new Expr.Cast(version, type, true);
  }

  /** Whether τ is known from an earlier run. */
  boolean continues() {
    return last.isPresent();
  }

  /** {@code version ≤ τ}. */
  public Plan processed(Plan rows) {
    return within(Plan.Join.Kind.SEMI, rows, lower);
  }

  /** {@code version ≤ u}. */
  Plan reached(Plan rows, Bounds bounds) {
    return within(Plan.Join.Kind.SEMI, rows, bounds.upper());
  }

  private Plan within(Plan.Join.Kind kind, Plan rows, Plan bounds) {
    return rows.join(
        kind,
        bounds,
        (row, bound) ->
            Expr.all(per.stream().map(name -> row.ref(name).matches(bound.ref(name))).toList())
                .and(version(row).atMost(bound.ref(BOUND))));
  }

  /**
   * The rows that may lie in the window: those that were added, and those that the last run held
   * back.
   *
   * @param added the rows that came since the last run; or all the table's, if {@code whole}
   */
  Plan candidates(Plan added, boolean whole) {
    Optional<String> heldBack = last.map(SourcePosition.Counter::heldBack).filter(unused -> !whole);
    if (heldBack.isEmpty()) {
      return added;
    }
    Expr.Literal lowest = literal(heldBack.get());
    Expr version = version(added.scope());
    return Plan.union(
        List.of(
            added.filter(version.isNull().or(version.lessThan(lowest))),
            source.rowsFrom(counter.column(), lowest)));
  }

  /**
   * Adds the steps that fix u.
   *
   * @param controls the versions of the tables that the THROUGH query reads
   */
  Steps addSteps(
      ProgramBuilder program, Plan candidates, Map<String, Long> controls, PinnedVersions pins) {
    Plan processed =
        program.input(
            "processed_through", "Takes the versions that the ledger lists as processed.", lower);
    Plan beyond = within(Plan.Join.Kind.ANTI, candidates, processed);
    Expr version = version(beyond.scope());
    Plan known =
        Plan.union(
            List.of(
                processed,
                beyond.groupBy(per, Aggregation.of(BOUND, Aggregation.Kind.MAX, version))));
    Plan bounds =
        through(program, pins, known)
            .map(given -> Plan.union(List.of(processed, given)))
            .orElse(known);
    Plan highest =
        bounds.groupBy(per, Aggregation.of(BOUND, Aggregation.Kind.MAX, bounds.ref(BOUND)));
    Plan upper =
        program.materialize(
            "complete_through",
            "Finds the last version to admit.",
            highest.filter(highest.ref(BOUND).isNotNull()));
    Plan left = within(Plan.Join.Kind.ANTI, beyond, upper);
    Plan heldBack =
        left.groupBy(
            List.of(),
            Aggregation.of("(lowest)", Aggregation.Kind.MIN, version),
            Aggregation.count("(none)").where(version.isNull()));
    Step<Bounds> position =
        program.action(
            "position",
            "Finds the lowest version that is held back, and reads the new bounds for the ledger.",
            List.of(heldBack, per.isEmpty() ? upper : upper.sortBy(per)),
            List.of(),
            inputs -> {
              Row rest = inputs.session().only(inputs.plan(0));
              List<List<@Nullable String>> texts =
                  inputs.session().query(inputs.plan(1)).toList().stream()
                      .map(row -> PerValues.texts(row, columns.size()))
                      .toList();
              return new Bounds(
                  inputs.bind(upper),
                  new SourcePosition.Counter(counter.column(), texts, rest.text(0), controls),
                  rest.get(1) instanceof Long count && count > 0
                      ? refuseUnversioned(inputs.bind(left.filter(version.isNull())), count)
                      : Problems.NONE);
            });
    return new Steps(position, within(Plan.Join.Kind.SEMI, beyond, upper));
  }

  private Problems refuseUnversioned(Plan rows, long count) {
    return Problems.data(
        "%s has %s without a %s, such as %s"
            .formatted(
                source.name(),
                Words.count(count, "row"),
                counter.column(),
                Words.row(context.first(rows.select(context.definition().key())).orElseThrow())),
        "give every row its version");
  }

  /**
   * The u that the statement gives, or else the definition. A single value holds for every known
   * PER value.
   */
  private Optional<Plan> through(ProgramBuilder program, PinnedVersions pins, Plan known) {
    String stated = context.runOptions().through();
    Plan given;
    if (stated != null) {
      List<Column> bound = List.of(columns.get(per.size()));
      given =
          ProgramBuilder.rowsOf(
              program.action(
                  "stated_through",
                  "Converts the version that THROUGH gives.",
                  List.of(),
                  List.of(),
                  inputs -> new Plan.Values(bound, List.of(List.of(literal(stated))))),
              bound);
    } else if (counter.through() != null) {
      given = QueryCompiler.compile(Lexer.tokens(counter.through()), pins);
    } else {
      return Optional.empty();
    }
    int width = given.columns().size();
    if (width != 1 && width != columns.size()) {
      throw VarveException.usage(
          "the THROUGH query of " + context.name() + " has " + Words.count(width, "column"),
          "select the version"
              + (per.isEmpty() ? "" : ", alone or after " + String.join(", ", per)));
    }
    List<Column> its = columns.subList(columns.size() - width, columns.size());
    Scope row = given.scope();
    Plan typed =
        given.project(
            IntStream.range(0, width)
                .mapToObj(i -> row.ref(i).castTo(its.get(i).type()).as(its.get(i).name()))
                .toList());
    return Optional.of(
        width == columns.size()
            ? typed
            : known.groupBy(per).joinMatching(Plan.Join.Kind.INNER, typed, List.of()));
  }

  private Expr.Literal literal(String text) {
    Object value =
        context
            .session()
            .only(PerValues.converted(List.of(columns.get(per.size())), List.of(text)))
            .get(0);
    if (value == null) {
      throw VarveException.usage(
          text + " is not a value of " + counter.column() + ", which is " + type(),
          "give THROUGH one");
    }
    return new Expr.Literal(value, type());
  }
}
