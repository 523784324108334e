package io.varve.history.merge;

import io.varve.Column;
import io.varve.Time;
import io.varve.Type;
import io.varve.history.algebra.Edit;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.algebra.VersionIntervals;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.program.StepInputs;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.table.scan.RowPositions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The steps that merge snapshots or commits into a history. */
public final class SnapshotProgram {
  private final ProgramBuilder program;
  private final HistorySchema schema;
  private final VersionIntervals intervals;
  private final Step<SnapshotMerger.Input> input;

  /** Whether a single later snapshot can close the open versions where they are stored. */
  private final boolean appends;

  private final Step<SnapshotMerger.Result> compared;
  private final Plan transitions;

  private SnapshotProgram(
      ProgramBuilder program,
      RunContext context,
      HistorySchema schema,
      Step<SnapshotMerger.Input> input,
      boolean restate) {
    this.program = program;
    this.schema = schema;
    this.input = input;
    intervals = new VersionIntervals(schema);
    appends = !restate && StoredObservations.closesInPlace(context.ledger(), schema);
    compared =
        program.action(
            "boundary",
            (restate
                    ? "Compares every snapshot"
                    : "Compares each new snapshot, and the loaded one after it,")
                + " with its predecessor, resolves duplicates and applies the guards."
                + (appends
                    ? " A query of open_versions is used where those are the predecessor."
                    : "")
                + " A query of each_snapshot is used for commits that are read as changes, and for many small snapshots at once.",
            comparisons(context.definition().kind() == HistoryClauses.Kind.COMMITS),
            List.of(input),
            inputs -> SnapshotMerger.compare(context, schema, inputs.get(input), restate));
    transitions =
        rows(
            "transitions",
            "Takes each key that those comparisons found to open a version or be deleted.",
            VersionIntervals.transition(schema),
            result -> Optional.of(result.transitions().rows()));
  }

  /**
   * Adds the steps.
   *
   * @param restate whether to compare every snapshot again, and write all versions anew
   */
  public static Step<MergeResult> add(
      ProgramBuilder program,
      RunContext context,
      HistorySchema schema,
      Step<SnapshotMerger.Input> input,
      boolean restate) {
    SnapshotProgram steps = new SnapshotProgram(program, context, schema, input, restate);
    return restate ? steps.restated() : steps.changed();
  }

  /** The times are not known yet, so names stand for the two sides of each comparison. */
  private List<Plan> comparisons(boolean commits) {
    List<Plan> plans = new ArrayList<>(List.of(comparison(false, List.of())));
    if (appends) {
      plans.add(comparison(true, List.of()));
    }
    List<Column> time = List.of(new Column(ObservationColumns.TIME, schema.timeType()));
    plans.add(comparison(false, time));
    if (appends && commits) {
      plans.add(comparison(true, time));
    }
    return plans;
  }

  private Plan comparison(boolean withOpenVersions, List<Column> further) {
    List<Column> later = Positions.concat(schema.data(), further);
    List<Column> earlier = new ArrayList<>(later);
    if (withOpenVersions) {
      earlier.add(new Column(Versions.OPENED, schema.timeType()));
      RowPositions.NAMES.forEach(name -> earlier.add(new Column(name, Type.BIGINT)));
    }
    String each = further.isEmpty() ? "" : "each_";
    return SnapshotDiff.changes(
        new Plan.Placeholder(each + (withOpenVersions ? "open_versions" : "predecessor"), earlier),
        new Plan.Placeholder(each + "snapshot", later),
        new Scope(further, 0).names(),
        schema);
  }

  private Step<MergeResult> restated() {
    Plan adopted =
        ProgramBuilder.rowsOf(
            program.action(
                "adopted_points",
                "Takes the starts and ends of adopted versions, if there are any.",
                List.of(),
                List.of(input),
                inputs -> adopted(inputs.get(input).past())),
            VersionIntervals.transition(schema));
    return program.action(
        "intervals",
        "Makes all versions from the transitions.",
        List.of(intervals.versions(intervals.hashed(Plan.union(List.of(adopted, transitions))))),
        List.of(compared),
        inputs -> merged(inputs.get(compared), new Edit.Overwrite(inputs.plan(0))));
  }

  /** Adopted versions follow from no snapshot, so they stay as they are. */
  private Plan adopted(StoredObservations past) {
    Time end = past.ledger().freeze().adopted();
    if (end == null) {
      return Plan.empty(VersionIntervals.transition(schema));
    }
    HistorySchema old = past.versions().schema();
    Plan points = new VersionIntervals(old).points(past.versions().all());
    return past.fit(
        points.filter(points.ref(ObservationColumns.TIME).atMost(old.literal(end))),
        VersionIntervals.transition(schema));
  }

  private Step<MergeResult> changed() {
    List<Column> time = List.of(new Column(ObservationColumns.TIME, schema.timeType()));
    Plan redone =
        rows(
            "redone_times",
            "Takes the loaded times that were compared again or retracted.",
            time,
            result ->
                Optional.of(
                    new Plan.Values(
                        time,
                        result.transitions().redone().stream()
                            .map(each -> List.of(schema.literal(each)))
                            .toList())));
    Plan stored =
        ProgramBuilder.rowsOf(
            program.action(
                "stored_versions",
                "Takes the versions that reach the earliest time compared"
                    + (appends ? ", unless a single later snapshot came." : "."),
                List.of(),
                List.of(input, compared),
                inputs -> {
                  SnapshotMerger.Result result = inputs.get(compared);
                  return result
                      .transitions()
                      .first()
                      .filter(first -> result.problems().isEmpty() && append(result).isEmpty())
                      .map(
                          first ->
                              inputs
                                  .get(input)
                                  .past()
                                  .versions()
                                  .reaching(first)
                                  .conformTo(schema.columns()))
                      .orElse(Plan.empty(schema.columns()));
                }),
            schema.columns());
    Plan touched =
        program.materialize(
            "touched",
            "Keeps those of the keys that have a transition.",
            intervals.touched(stored, transitions, redone));
    List<Plan> plans =
        new ArrayList<>(List.of(intervals.change(touched, transitions, redone).plan()));
    if (appends) {
      plans.add(
          intervals.appended(
              rows(
                  "opening",
                  "If a single later snapshot came, takes the versions that it opens.",
                  VersionIntervals.transition(schema),
                  result -> append(result).map(SnapshotDiff.Append::opening)),
              rows(
                  "closing",
                  "Takes the versions that it closes.",
                  VersionIntervals.closing(schema),
                  result -> append(result).map(SnapshotDiff.Append::closing))));
    }
    return program.action(
        "intervals",
        "Makes the change to the versions."
            + (appends ? " The second query is used for a single later snapshot." : ""),
        plans,
        List.of(compared),
        inputs -> merged(inputs.get(compared), edit(inputs.get(compared), inputs)));
  }

  private Edit edit(SnapshotMerger.Result result, StepInputs inputs) {
    if (result.transitions().first().isEmpty() || !result.problems().isEmpty()) {
      return new Edit.None();
    }
    return append(result)
        .<Edit>map(only -> new Edit.Replace(only.removed(), inputs.plan(1), only.rowsAdded()))
        .orElseGet(
            () ->
                new Edit.Change(
                    new Weighted(inputs.plan(0)), result.transitions().redone().isEmpty()));
  }

  private Optional<SnapshotDiff.Append> append(SnapshotMerger.Result result) {
    return result.transitions().append().filter(unused -> appends);
  }

  /** Adds a step that names some rows of the comparisons' result. */
  private Plan rows(
      String name,
      String purpose,
      List<Column> columns,
      Function<SnapshotMerger.Result, Optional<Plan>> rows) {
    return ProgramBuilder.rowsOf(
        program.action(
            name,
            purpose,
            List.of(),
            List.of(compared),
            inputs -> rows.apply(inputs.get(compared)).orElse(Plan.empty(columns))),
        columns);
  }

  private static MergeResult merged(SnapshotMerger.Result result, Edit edit) {
    return new MergeResult(edit, result.ledger(), result.admitted(), result.problems());
  }
}
