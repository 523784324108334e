package io.varve.view;

import io.varve.Column;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.derive.ViewPlan;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.format.StoredJson;
import io.varve.table.log.State;
import io.varve.table.log.StateFiles;
import io.varve.table.log.Tiers;
import io.varve.table.write.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The rows of a view's stored operators. Each is a Z-set kept as a few runs of files that add up to
 * it. This is the view's state document, so the names of its components are part of the stored
 * format.
 *
 * @param operators in the order of {@link ViewPlan#stored}, each with its oldest run first
 */
record ViewState(List<List<Run>> operators) {
  /** Merging a run of up to 20,000 rows costs less than reading it apart. */
  private static final Tiers TIERS = new Tiers(4, 20_000);

  /** A consolidated Z-set: columns {@code c0, c1, …}, the last its weight. */
  record Run(List<String> files, long rows) {}

  /** A version's state, unless some of it is missing. */
  static Optional<ViewState> of(StoredView view) {
    try {
      State state = view.table().state();
      return view.table().table().hasAll(state.files())
          ? Optional.of(StoredJson.read(state.document(), ViewState.class, view.name()))
          : Optional.empty();
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      return Optional.empty();
    }
  }

  long rows() {
    return operators.stream().flatMap(List::stream).mapToLong(Run::rows).sum();
  }

  void record(Transaction commit, DeltaTable table) {
    List<Location> files =
        operators.stream()
            .flatMap(List::stream)
            .flatMap(run -> run.files().stream())
            .map(table::stateFile)
            .toList();
    commit.setState(new State(StoredJson.write(this), files));
  }

  /** The rows that are kept for one of a view's stored operators. */
  Plan rowsOf(Plan operator, ViewPlan view, DeltaTable table) {
    List<Run> runs = operators.get(view.indexOfStored(operator).orElseThrow());
    return Weighted.sum(runs.stream().map(run -> read(operator, table, run)).toList())
        .consolidate()
        .positivePart();
  }

  /** One operator's state, within a transaction. */
  record Store(Plan operator, DeltaTable table, Transaction commit, Session session) {
    Weighted read(Run run) {
      return ViewState.read(operator, table, run);
    }

    /** Sorted by an aggregate's keys, so that a change in a range of them reads few row groups. */
    Run write(Weighted rows) {
      Plan plan = positional(rows.plan());
      int keys = operator instanceof Plan.Aggregate aggregate ? aggregate.keys().size() : 0;
      StateFiles files =
          commit.writeState(
              session, keys == 0 ? plan : plan.sortBy(plan.scope().names().subList(0, keys)));
      return new Run(files.names(), files.rows());
    }

    /** The runs with a change added, which is merged with the newest of them if they are small. */
    List<Run> add(List<Run> runs, Weighted change) {
      List<Run> kept =
          new ArrayList<>(
              runs.subList(0, TIERS.kept(runs, Run::rows, session.count(change.plan()))));
      List<Weighted> merged = new ArrayList<>(List.of(change));
      runs.subList(kept.size(), runs.size()).forEach(run -> merged.add(read(run)));
      kept.add(write(merged.size() == 1 ? change : Weighted.sum(merged).consolidate()));
      return kept;
    }
  }

  static Weighted read(Plan operator, DeltaTable table, Run run) {
    List<Column> columns = Weighted.of(operator).plan().columns();
    Plan scan = table.scanState(run.files(), positional(Weighted.of(operator).plan()).columns());
    return new Weighted(
        scan.project(
            IntStream.range(0, columns.size())
                .mapToObj(i -> scan.scope().ref(i).as(columns.get(i).name()))
                .toList()));
  }

  private static Plan positional(Plan plan) {
    return plan.project(
        IntStream.range(0, plan.columns().size())
            .mapToObj(i -> plan.scope().ref(i).as("c" + i))
            .toList());
  }
}
