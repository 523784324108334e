package io.varve.view;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Row;
import io.varve.Rows;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Pins;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Compares a view with its query, run whole on the versions of its sources that it records. */
public final class ViewCheck {
  private final StoredView stored;
  private final Pins pins;
  private final Session session;

  /** Takes pins of its own, which it sets. */
  public ViewCheck(StoredView stored, Pins pins, Session session) {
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
    if (stored.table().changedByOthers()) {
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
    Plan expected = expected();
    Plan actual = stored.table().scan();
    if (!expected.columns().equals(actual.columns())) {
      return Optional.of(
          stored.name()
              + " has the columns "
              + actual.columns()
              + ", and its query "
              + expected.columns());
    }
    Weighted difference =
        new Weighted(
            session.hold(Weighted.of(actual).minus(Weighted.of(expected)).consolidate().plan()));
    // Rows that differ only by rounding come next to each other: exact columns first.
    List<String> order =
        actual.columns().stream()
            .filter(
                column -> Types.equalMeansSame(column.type()) || Types.isFloating(column.type()))
            .sorted(Comparator.comparing(column -> Types.isFloating(column.type())))
            .map(Column::name)
            .toList();
    try (Rows rows = session.query(difference.plan().sortBy(order))) {
      return NearRows.firstUnmatched(rows).map(this::describe);
    }
  }

  private String describe(Map.Entry<Row, Long> unmatched) {
    return stored.name()
        + (unmatched.getValue() > 0
            ? " has a row that its query does not: "
            : " lacks a row of its query: ")
        + Words.row(unmatched.getKey());
  }

  private Plan expected() throws NotComparable {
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
      return pins.bind(view.plan().plan()).filter(view.constraints().kept());
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.RETRY || e.kind() == VarveException.Kind.BUG) {
        throw e;
      }
      throw new NotComparable(e.problems().get(0).fact());
    }
  }
}
