package io.varve.history;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Pins;
import io.varve.engine.Session;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.sql.HistoryClauses.Counter;
import io.varve.sql.Lexer;
import io.varve.sql.query.QueryCompiler;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code S⁺ = { s ∈ S | τ < version(s) ≤ u }}, with a τ and a u for each PER value. */
final class VersionWindow {
  private static final String BOUND = "(bound)";

  private final Work work;
  private final SourceTable source;
  private final Counter counter;
  private final List<String> per;
  private final Optional<Position.Counter> last;
  private final List<Column> columns;
  private final Plan lower;
  private Plan upper;
  private @Nullable String heldBack;

  VersionWindow(Work work, SourceTable source, Counter counter) {
    this.work = work;
    this.source = source;
    this.counter = counter;
    per = work.definition().per();
    last =
        source
            .position()
            .map(Position::counter)
            .filter(found -> found.column().equals(counter.column()));
    Scope row = source.named(Plan.empty(source.table().columns())).scope();
    columns =
        new ArrayList<>(per.stream().map(name -> new Column(name, row.ref(name).type())).toList());
    columns.add(
        new Column(
            BOUND,
            work.definition()
                .types()
                .getOrDefault(counter.column(), row.ref(counter.column()).type())));
    Slots.requireText(new Column(counter.column(), type()), "VERSION");
    lower = Slots.values(columns, last.map(Position.Counter::bounds).orElse(List.of()));
    upper = lower;
  }

  private Type type() {
    return columns.get(per.size()).type();
  }

  private Expr version(Scope row) {
    return typed(row.ref(counter.column()), type());
  }

  /** A version in the type that the user gave it; NULL if it is not one. */
  static Expr typed(Expr version, Type type) {
    return version.type().equals(type) ? version : new Expr.Cast(version, type, true);
  }

  /** Whether τ is known from an earlier run. */
  boolean continues() {
    return last.isPresent();
  }

  /** {@code version ≤ τ}. */
  Plan processed(Plan rows) {
    return within(Plan.Join.Kind.SEMI, rows, lower);
  }

  /** {@code version ≤ u}, once that is fixed. */
  Plan reached(Plan rows) {
    return within(Plan.Join.Kind.SEMI, rows, upper);
  }

  /** The window as a query on tables of bounds, for reading. */
  Plan sketch(Plan rows) {
    return within(
        Plan.Join.Kind.SEMI,
        within(Plan.Join.Kind.ANTI, rows, new Plan.Held("processed_through", columns, 0)),
        new Plan.Held("complete_through", columns, 0));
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
   * Fixes u, and gives the rows in the window.
   *
   * @param added the rows that came since the last run; or all the table's, if {@code whole}
   */
  Plan open(Plan added, boolean whole, Pins pins) {
    Session session = work.session();
    Plan candidates = added;
    Optional<String> waiting = last.map(Position.Counter::heldBack).filter(unused -> !whole);
    if (waiting.isPresent()) {
      Expr.Literal lowest = literal(waiting.get());
      Expr version = version(added.scope());
      candidates =
          Plan.union(
              List.of(
                  added.filter(version.isNull().or(version.lessThan(lowest))),
                  source.rowsFrom(counter.column(), lowest)));
    }
    Plan beyond = within(Plan.Join.Kind.ANTI, candidates, lower);
    Expr version = version(beyond.scope());
    Plan known =
        Plan.union(
            List.of(
                lower, beyond.groupBy(per, Aggregation.of(BOUND, Aggregation.Kind.MAX, version))));
    Plan bounds =
        through(pins, known).map(given -> Plan.union(List.of(lower, given))).orElse(known);
    Plan highest =
        bounds.groupBy(per, Aggregation.of(BOUND, Aggregation.Kind.MAX, bounds.ref(BOUND)));
    upper = session.hold(highest.filter(highest.ref(BOUND).isNotNull()));

    Plan left = within(Plan.Join.Kind.ANTI, beyond, upper);
    Row rest =
        session.only(
            left.groupBy(
                List.of(),
                Aggregation.of("(lowest)", Aggregation.Kind.MIN, version),
                Aggregation.count("(none)").where(version.isNull())));
    heldBack = rest.text(0);
    if (rest.get(1) instanceof Long count && count > 0) {
      work.problems()
          .data(
              "%s has %s without a %s, such as %s"
                  .formatted(
                      source.name(),
                      Words.count(count, "row"),
                      counter.column(),
                      Words.row(
                          work.first(left.filter(version.isNull()).select(work.definition().key()))
                              .orElseThrow())),
              "give every row its version");
    }
    return reached(beyond);
  }

  /**
   * The u that the statement gives, else the definition. One value holds for all that are known.
   */
  private Optional<Plan> through(Pins pins, Plan known) {
    String stated = work.admission().through();
    Plan given;
    if (stated != null) {
      given = new Plan.Values(List.of(columns.get(per.size())), List.of(List.of(literal(stated))));
    } else if (counter.through() != null) {
      given = pins.bind(QueryCompiler.compile(Lexer.tokens(counter.through()), pins));
    } else {
      return Optional.empty();
    }
    int width = given.columns().size();
    if (width != 1 && width != columns.size()) {
      throw VarveException.usage(
          "the THROUGH query of " + work.name() + " has " + Words.count(width, "column"),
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
        work.session()
            .only(Slots.converted(List.of(columns.get(per.size())), List.of(text)))
            .get(0);
    if (value == null) {
      throw VarveException.usage(
          text + " is not a value of " + counter.column() + ", which is " + type(),
          "give THROUGH one");
    }
    return new Expr.Literal(value, type());
  }

  /** With u as the next τ. */
  Position.Counter next(Map<String, Long> controls) {
    Plan bounds = per.isEmpty() ? upper : upper.sortBy(per);
    return new Position.Counter(
        counter.column(),
        work.session().query(bounds).toList().stream()
            .map(row -> Slots.texts(row, columns.size()))
            .toList(),
        heldBack,
        controls);
  }
}
