package io.varve.history.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.files.options.ColumnNames;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.VersionIntervals;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.FreezeState;
import io.varve.history.state.Ledger.Marks;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.PerValues;
import io.varve.history.validate.SourceSchema;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.text.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes another tool's Type 2 table as the frozen beginning of a history. */
public final class Adopt {
  private static final String FROM = "(from)";
  private static final String TO = "(to)";
  private static final String NEXT = "(next)";

  /** Tools that do not use NULL as the end of an open version use a date in this year. */
  private static final Time FAR_END = Time.of(LocalDate.of(9999, 1, 1));

  private final RunContext context;
  private final String name;
  private final Plan rows;

  /** The table's columns are matched with the source's by name, and the others are left out. */
  public Adopt(
      RunContext context,
      HistoryClauses.Adopt adopt,
      PinnedVersions pins,
      List<SourceSchema> sourceSchemas) {
    this.context = context;
    name = Catalog.canonical(adopt.table());
    Plan table = pins.get(name).scan();
    List<Named> left = new ArrayList<>(table.scope().named());
    List<Named> outputs = new ArrayList<>();
    outputs.add(required(left, adopt.validFrom()).as(FROM));
    outputs.add(required(left, adopt.validTo()).as(TO));
    if (adopt.id() != null) {
      outputs.add(required(left, adopt.id()).castTo(Type.STRING).as(VersionIntervals.ID));
    }
    List<String> controls = context.definition().loading().controls();
    for (String column :
        sourceSchemas.stream()
            .flatMap(sourceSchema -> sourceSchema.names().stream())
            .distinct()
            .toList()) {
      boolean identifies =
          context.definition().key().contains(column)
              || context.definition().per().contains(column);
      (identifies
              ? Optional.of(required(left, column))
              : controls.contains(column) ? Optional.<Expr>empty() : take(left, column))
          .ifPresent(value -> outputs.add(value.as(column)));
    }
    if (!left.isEmpty()) {
      context
          .listener()
          .note(
              "the columns of "
                  + name
                  + " that "
                  + context.name()
                  + " does not have are left out: "
                  + left.stream().map(Named::name).collect(joining(", ")));
    }
    rows = table.project(outputs);
    for (String bound : List.of(FROM, TO)) {
      if (!Types.isTime(rows.ref(bound).type())) {
        throw VarveException.usage(
            "the bounds of the versions in " + name + " are " + rows.ref(bound).type(),
            "adopt a view that casts them to DATE or TIMESTAMP");
      }
    }
  }

  private Optional<Expr> take(List<Named> columns, String wanted) {
    Optional<Named> found =
        columns.stream()
            .filter(each -> each.name().equalsIgnoreCase(wanted))
            .findFirst()
            .or(
                () ->
                    columns.stream()
                        .filter(each -> ColumnNames.of(each.name()).equals(wanted))
                        .findFirst());
    found.ifPresent(columns::remove);
    return found.map(Named::value);
  }

  private Expr required(List<Named> columns, String wanted) {
    return take(columns, wanted)
        .orElseThrow(
            () ->
                VarveException.usage(
                    name + " has no column " + wanted,
                    "DESCRIBE " + name + " lists those that it has"));
  }

  /** The columns that the history starts with. */
  public HistorySchema schema() {
    boolean days = rows.ref(FROM).type().equals(Type.DATE) && rows.ref(TO).type().equals(Type.DATE);
    List<Column> data =
        rows.columns().stream()
            .filter(column -> !List.of(FROM, TO, VersionIntervals.ID).contains(column.name()))
            .toList();
    return HistorySchema.of(data, context.definition(), days ? Type.DATE : Type.TIMESTAMP, null);
  }

  /**
   * The versions as the history stores them, with a ledger in which they are frozen.
   *
   * @param earlier the problems that the run has found, which end it here together with the table's
   */
  public StoredObservations start(HistorySchema schema, Problems earlier) {
    Plan checked = checked(converted(schema, earlier), schema);
    Plan ends = checked.filter(checked.ref(TO).isNotNull()).select(schema.keyAnd(TO));
    Plan transitions =
        Plan.union(
            List.of(
                checked
                    .extend(
                        checked.ref(FROM).as(ObservationColumns.TIME),
                        Expr.of(true).as(VersionIntervals.OPENS))
                    .conformTo(VersionIntervals.transition(schema)),
                ends.extend(
                        ends.ref(TO).as(ObservationColumns.TIME),
                        Expr.of(false).as(VersionIntervals.OPENS))
                    .conformTo(VersionIntervals.transition(schema))));
    VersionIntervals intervals = new VersionIntervals(schema);
    Plan.Materialized versions =
        context.session().materialize(intervals.versions(intervals.hashed(transitions)));
    Object last =
        context
            .session()
            .only(
                transitions.groupBy(
                    List.of(),
                    Aggregation.of(
                        "(last)", Aggregation.Kind.MAX, transitions.ref(ObservationColumns.TIME))))
            .get(0);
    Ledger ledger = last == null ? Ledger.EMPTY : frozen(HistorySchema.time(last), checked, schema);
    return new StoredObservations(context, ledger, Versions.of(schema, versions), schema);
  }

  private Plan converted(HistorySchema schema, Problems earlier) {
    List<Column> columns = new ArrayList<>(schema.data());
    columns.addAll(
        List.of(
            new Column(FROM, schema.timeType()),
            new Column(TO, schema.timeType()),
            new Column(VersionIntervals.ID, Type.STRING)));
    Contents contents =
        Conversion.of(
            context.session(),
            rows,
            columns,
            schema.key(),
            context.definition().loading().readOptions().failingOnBadRows(),
            name);
    earlier.and(Problems.of(contents.problems())).throwIfAny();
    Plan all = contents.rows();
    Expr to = all.ref(TO);
    Expr open =
        schema
            .literal(Objects.requireNonNullElse(schema.systemColumns().openEnd(), FAR_END))
            .atMost(to);
    List<Named> outputs =
        new ArrayList<>(all.scope().named(schema.dataAnd(FROM, VersionIntervals.ID)));
    outputs.add(new Expr.If(open, Expr.nullOf(to.type()), to).as(TO));
    return context.session().materialize(all.project(outputs));
  }

  private Plan checked(Plan all, HistorySchema schema) {
    Expr from = all.ref(FROM);
    Expr to = all.ref(TO);
    Expr instant = from.isNotNull().and(from.matches(to));
    long instants = context.session().count(all.filter(instant));
    if (instants > 0) {
      context
          .listener()
          .warning(
              name
                  + " has "
                  + Words.count(instants, "version")
                  + " valid for no time, which "
                  + context.name()
                  + " leaves out");
    }
    Plan lasting = all.filter(instant.not());
    Plan led =
        lasting.window(schema.key(), List.of(SortKey.ascending(from)), WindowCall.lead(NEXT, from));
    Expr next = led.ref(NEXT);
    check(
            led.filter(from.isNull().or(to.lessThan(from))),
            "has no start, or ends before it starts",
            schema)
        .and(
            check(
                led.filter(
                    from.isNotNull().and(next.isNotNull()).and(to.isNull().or(next.lessThan(to)))),
                "overlaps the next",
                schema))
        .throwIfAny();
    return lasting;
  }

  private Problems check(Plan faulty, String fault, HistorySchema schema) {
    return context
        .first(faulty)
        .map(
            row ->
                Problems.data(
                    "%s, %s: its version from %s %s"
                        .formatted(
                            name,
                            schema.keyOf(row),
                            row.get(FROM) == null ? "NULL" : HistorySchema.time(row.get(FROM)),
                            fault),
                    "correct " + name + ", or adopt a view that does"))
        .orElse(Problems.NONE);
  }

  private Ledger frozen(Time last, Plan versions, HistorySchema schema) {
    List<Snapshot> snapshots = new ArrayList<>();
    List<Slot> frontiers = new ArrayList<>();
    if (context.definition().kind() != HistoryClauses.Kind.EVENTS) {
      List<Part> parts = new ArrayList<>();
      for (Row value :
          context
              .session()
              .query(
                  versions.groupBy(
                      schema.per(), Aggregation.count("(open)").where(versions.ref(TO).isNull())))
              .toList()) {
        List<@Nullable String> per = PerValues.texts(value, schema.per().size());
        parts.add(new Part(per, (Long) requireNonNull(value.get("(open)")), List.of(), null, true));
        frontiers.add(new Slot(last, per));
      }
      long open = parts.stream().mapToLong(Part::rows).sum();
      snapshots.add(new Snapshot(last, open, List.of(), parts, Marks.NONE, List.of(), false));
    }
    return Ledger.EMPTY
        .withSnapshots(snapshots)
        .withFreeze(new FreezeState(true, frontiers, last, null));
  }
}
