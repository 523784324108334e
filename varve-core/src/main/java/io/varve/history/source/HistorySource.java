package io.varve.history.source;

import io.varve.Time;
import io.varve.Type;
import io.varve.catalog.PinnedVersions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Guards;
import io.varve.history.validate.SourceSchema;
import io.varve.history.validate.Window;
import io.varve.plan.Plan;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One run's reading of a history's source. It writes nothing: it returns the new observations and
 * how far it has read, and the run commits both.
 */
public sealed interface HistorySource
    permits FileSource, TableSource, CommitSource, DatedCommitSource, DatabaseSource {
  /**
   * Finds out what is new, without the engine.
   *
   * @param redefined whether the user has just named this source, so that it may be another table
   *     than last time
   * @param skipped the times that the request skips, including those that the history has settled
   * @param beforeReading is run before a new file is read for its checksum
   */
  static Checked<HistorySource> of(
      RunContext context,
      PinnedVersions pins,
      boolean redefined,
      Set<Time> skipped,
      Runnable beforeReading) {
    return context
        .definition()
        .source()
        .accept(
            new SourceDefinition.Visitor<Checked<HistorySource>>() {
              @Override
              public Checked<HistorySource> files(SourceDefinition.Files files) {
                return NewFileFinder.pending(context, beforeReading)
                    .map(pending -> new FileSource(context, pending));
              }

              @Override
              public Checked<HistorySource> table(SourceDefinition.Table table) {
                return Checked.of(
                    new TableSource(
                        context,
                        PinnedTable.pin(context, table.name(), pins, redefined),
                        pins,
                        skipped));
              }

              @Override
              public Checked<HistorySource> commits(SourceDefinition.Commits commits) {
                PinnedTable table = PinnedTable.pin(context, commits.name(), pins, redefined);
                return Checked.of(
                    context.definition().ofCommits()
                        ? new DatedCommitSource(context, table)
                        : new CommitSource(context, table));
              }

              @Override
              public Checked<HistorySource> database(SourceDefinition.Jdbc database) {
                return Checked.of(new DatabaseSource(context, database.database()));
              }
            });
  }

  /**
   * The columns of what is new.
   *
   * @param sourceSchemas in order of time
   * @param timeType TIMESTAMP if some new time has a time of day, else DATE
   * @param problems all that the run has found so far
   */
  record Columns(List<SourceSchema> sourceSchemas, Type timeType, Problems problems) {
    /** Throws the problems so far, and those of any column that a source lacks. */
    void require(RunContext context, HistorySchema schema, StoredObservations past) {
      problems
          .and(
              new Guards(context)
                  .checkColumns(schema, sourceSchemas, past.versions().schema().parts()))
          .throwIfAny();
    }
  }

  /**
   * What was read.
   *
   * @param window the new observations, without those that have problems
   * @param progress how far the source has been read once they are admitted
   * @param skipped the observations that the user skips, for the run to remember
   * @param reader has the rejected rows, once all of the window has been read
   * @param problems all that the run has found so far
   */
  record Reading(
      Window window,
      SourceProgress progress,
      List<Skipped> skipped,
      ObservationReader reader,
      Problems problems) {}

  /** Some slots that are skipped, and observations that include theirs. */
  record Skipped(List<Ledger.Slot> slots, Plan rows) {
    List<Ledger.Withdrawn> withdrawn() {
      return slots.stream().map(Ledger.Withdrawn::withoutRows).toList();
    }
  }

  /** What is new, in words; empty if nothing is. */
  Optional<String> waiting();

  /** Whether only reading it can tell if anything is new. */
  default boolean isPolled() {
    return false;
  }

  /** Whether what was read says nothing new, and is not worth a commit. */
  default boolean foundNothing(Ledger merged) {
    return false;
  }

  Columns columns(Problems earlier);

  /** Adds the steps that read what is new. Adding them touches no row. */
  Step<Reading> addSteps(
      ProgramBuilder program, HistorySchema schema, Columns columns, Step<StoredObservations> past);

  /**
   * Ends the reading, after the window has been merged. It throws the run's problems, if there are
   * any, and returns the ledger to commit.
   */
  default Ledger finish(Ledger merged, HistorySchema schema, Problems problems) {
    problems.throwIfAny();
    return merged;
  }

  /** Names the file behind a failure, if the engine did not. */
  default void explainFailure() {}
}
