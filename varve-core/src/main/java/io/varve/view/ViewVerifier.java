package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.table.change.ForeignWrites;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Compares a view with its query, run whole on the versions of its sources that it records. */
public final class ViewVerifier {
  private final StoredView stored;
  private final PinnedVersions pins;
  private final Session session;

  /** Takes pins of its own, which it sets. */
  public ViewVerifier(StoredView stored, PinnedVersions pins, Session session) {
    this.stored = stored;
    this.pins = pins;
    this.session = session;
  }

  public Verification verify() {
    List<Problem> problems = new ArrayList<>();
    String next = "varve refresh " + stored.name() + " --full";
    String checked;
    try {
      compare().ifPresent(difference -> problems.add(new Problem(difference, next)));
      checked =
          stored.progress().sources().isEmpty()
              ? "its query"
              : "its query at " + stored.progress().bound();
    } catch (NotComparable e) {
      checked = "only that no other tool changed it: " + e.getMessage();
    }
    if (ForeignWrites.changedRows(stored.table())) {
      problems.add(new Problem("another tool changed the rows of " + stored.name(), next));
    }
    return new Verification(stored.name(), checked, problems);
  }

  private static final class NotComparable extends Exception {
    private static final long serialVersionUID = 1;

    NotComparable(String reason) {
      super(reason, null, false, false);
    }
  }

  /** The first difference, if there is one. */
  private Optional<String> compare() throws NotComparable {
    CompiledView view = compiled();
    Plan expected = view.plan().plan();
    Plan actual = stored.table().scan();
    if (!expected.columns().equals(actual.columns())) {
      return Optional.of(
          stored.name()
              + " has the columns "
              + actual.columns()
              + ", and its query "
              + expected.columns());
    }
    Optional<String> difference = differenceFrom(bound(expected), view);
    if (difference.isEmpty() || Plans.nodes(expected).stream().noneMatch(RoundingErrors::ariseIn)) {
      return difference;
    }
    // The terms of a sum can cancel, and leave a result that is mostly rounding.
    Optional<ViewState> state =
        view.alwaysFull().isEmpty() && view.fingerprint().equals(stored.progress().plan())
            ? ViewState.of(stored)
            : Optional.empty();
    return state.isPresent()
        ? compareByState(view, state.get())
        : compareByBounds(view, difference.get());
  }

  /**
   * Checks each operator that rounds against the rows that are stored for it, and goes on from
   * those. What the query does with a rounded value, be it to divide, rank or filter, must then
   * come out as it did.
   */
  private Optional<String> compareByState(CompiledView view, ViewState state) throws NotComparable {
    IdentityHashMap<Plan, Plan> checked = new IdentityHashMap<>();
    for (Plan node : Plans.nodes(view.plan().plan())) {
      Plan rows = Plans.mapInputs(node, input -> requireNonNull(checked.get(input)));
      if (RoundingErrors.ariseIn(node)) {
        Plan kept = state.rowsOf(node, view.plan(), stored.table().table());
        Optional<NearRows.Unmatched> unmatched =
            NearRows.firstUnmatched(kept, bound(RoundingErrors.withBounds(rows)), session);
        if (unmatched.isPresent()) {
          return unmatched.map(row -> describe(row, "total"));
        }
        rows = kept;
      }
      checked.put(node, rows);
    }
    return differenceFrom(bound(requireNonNull(checked.get(view.plan().plan()))), view);
  }

  /** For a view that has no state to tell how its sums were rounded. */
  private Optional<String> compareByBounds(CompiledView view, String difference)
      throws NotComparable {
    Optional<Plan> carried = CarriedBounds.of(view.plan().plan());
    if (carried.isPresent()) {
      return differenceFrom(bound(carried.get()), view);
    }
    for (Plan node : Plans.nodes(view.plan().plan())) {
      if (RoundingErrors.ariseIn(node)
          && session.count(bound(RoundingErrors.cancelling(node))) > 0) {
        throw new NotComparable(
            "its query computes with a floating-point sum whose terms cancel, and it keeps no state");
      }
    }
    return Optional.of(difference);
  }

  private Optional<String> differenceFrom(Plan expected, CompiledView view) {
    return NearRows.firstUnmatched(
            stored.table().scan(), expected.filter(view.constraints().kept()), session)
        .map(row -> describe(row, "row"));
  }

  private String describe(NearRows.Unmatched unmatched, String what) {
    return stored.name()
        + (unmatched.isExtra()
            ? " has a " + what + " that its query does not: "
            : " lacks a " + what + " of its query: ")
        + Words.row(unmatched.row());
  }

  private Plan bound(Plan plan) throws NotComparable {
    try {
      return pins.bind(plan);
    } catch (VarveException e) {
      throw notComparable(e);
    }
  }

  private CompiledView compiled() throws NotComparable {
    try {
      for (Map.Entry<String, Progress.Read> source : stored.progress().sources().entrySet()) {
        if (!pins.get(source.getKey()).id().equals(source.getValue().id())) {
          throw new NotComparable(source.getKey() + " was dropped and made again");
        }
        pins.pin(
            source.getKey(),
            pins.get(source.getKey(), OptionalLong.of(source.getValue().version())));
      }
      CompiledView view = stored.compile(pins);
      if (!view.plan().hasOneAnswer()) {
        throw new NotComparable(
            "its query " + view.plan().volatileCall().orElse("has more than one right answer"));
      }
      return view;
    } catch (VarveException e) {
      throw notComparable(e);
    }
  }

  private static NotComparable notComparable(VarveException e) {
    if (e.kind() == VarveException.Kind.RETRY || e.kind() == VarveException.Kind.BUG) {
      throw e;
    }
    return new NotComparable(e.problems().get(0).fact());
  }
}
