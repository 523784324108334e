package io.varve.history.source;

import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.SourcePosition;
import io.varve.history.validate.Guards;
import io.varve.plan.Plan;
import io.varve.table.format.CommitInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The commits of a source table that a history has yet to read. */
record CommitLog(RunContext context, PinnedTable source) {
  /**
   * A commit that may have changed rows.
   *
   * @param lastAlike the last version that has the same rows
   * @param afterGap whether commits before it are missing from the log
   */
  record Commit(long version, long lastAlike, Time time, boolean afterGap) {}

  /**
   * The commits that have not been read.
   *
   * @param end the time of the table's last commit, whether or not that changed rows
   */
  record Unread(List<Commit> commits, Time end) {}

  /**
   * Whether the open versions are the rows of the last commit that was read, so that only changes
   * need be read.
   */
  boolean isInStep() {
    return source
            .position()
            .map(SourcePosition::clock)
            .map(SourcePosition.Clock::inStep)
            .orElse(false)
        && !context.readsDifferently();
  }

  Problems refuseGap(Commit commit) {
    Guards guards = new Guards(context);
    return Problems.data(
        "commits of %s before %s were vacuumed, so %s would miss what they changed"
            .formatted(source.name(), describe(commit), context.name()),
        "restore their files, or go on from there with "
            + guards.option("accept", commit.time())
            + guards.where());
  }

  /** Correcting the table makes a new commit, and leaves the faulty one still to be read. */
  <T> Checked<T> withWayPast(Commit commit, Checked<T> read) {
    if (source.position().isEmpty() || read.problems().isEmpty()) {
      return read;
    }
    String wayPast =
        "; this commit stays as it is, so also pass over it with "
            + new Guards(context).option("skip", commit.time())
            + (context.definition().loading().given().rejectsBadRows()
                ? ""
                : ", or set its bad rows aside with "
                    + context.optionSyntax().of(Option.BAD_ROWS, "reject"));
    return new Checked<>(
        read.value(),
        Problems.of(
            read.problems().list().stream()
                .map(each -> new Problem(each.fact(), each.next() + wayPast))
                .toList()));
  }

  /** A history starts at the version that is current when it first reads the table. */
  Unread unread(boolean inStep) {
    long last = source.table().version();
    Optional<Time> time =
        source
            .position()
            .map(SourcePosition::clock)
            .map(SourcePosition.Clock::time)
            .or(() -> context.ledger().last());
    List<Commit> commits = new ArrayList<>();
    boolean gap = false;
    for (long version = source.position().map(at -> at.version() + 1).orElse(last);
        version <= last;
        version++) {
      Optional<CommitInfo> facts = source.table().table().facts(version);
      gap |= facts.isEmpty();
      if (facts.isPresent()) {
        time = Optional.of(timeOf(version, facts.get().time(), time));
        if (facts.get().changesRows() || gap || (commits.isEmpty() && !inStep)) {
          commits.add(new Commit(version, version, time.get(), gap));
          gap = false;
        } else if (!commits.isEmpty()) {
          Commit same = commits.remove(commits.size() - 1);
          commits.add(new Commit(same.version(), version, same.time(), same.afterGap()));
        }
      }
    }
    return new Unread(commits, time.orElseThrow());
  }

  /**
   * Writers' clocks may disagree, so a commit is at least a millisecond after the one before it.
   */
  private Time timeOf(long version, Optional<Instant> stated, Optional<Time> previous) {
    return Stream.concat(
            stated.stream(), previous.map(before -> before.instant().plusMillis(1)).stream())
        .max(Comparator.naturalOrder())
        .map(Time::of)
        .orElseThrow(
            () ->
                VarveException.data(
                    "version "
                        + version
                        + " of "
                        + source.name()
                        + " does not say when it was committed",
                    "commit to it with a tool that does"));
  }

  String describe(Commit commit) {
    return "version " + commit.version() + " of " + source.name() + " (" + commit.time() + ")";
  }

  /** The table's rows after a commit, unless its files have been vacuumed. */
  Optional<Plan> rowsOf(Commit commit) {
    if (commit.lastAlike() == source.table().version()) {
      return Optional.of(source.rows());
    }
    return source
        .table()
        .table()
        .find(commit.lastAlike())
        .flatMap(version -> Checked.attempt(version::scan).value())
        .map(source::named);
  }
}
