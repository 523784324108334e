package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What differs between two populations: {@code before ⟗ after} on the key, less the pairs that are
 * the same by value. This is the only step that reads every row.
 *
 * @param changes the key, the later values (NULL for a deleted key), and {@link #WAS}, {@link #IS},
 *     {@link #MOVED} and {@link #DRIFTED}
 * @param keysAreUnique whether the later population had one row a key; if not, nothing else here
 *     holds
 */
record Boundary(Plan.Held changes, long deleted, long marked, boolean keysAreUnique) {
  /** The key was there before. */
  private static final String WAS = "(was)";

  /** The key is there after. */
  private static final String IS = Intervals.OPENS;

  /** The key came, went, or changed in a compared column. */
  private static final String MOVED = "(moved)";

  /** The key stays in its version, and changed in a column that is not compared. */
  private static final String DRIFTED = "(drifted)";

  /** Compares two populations, of which the earlier must have one row a key. */
  static Boundary between(Population before, Population after, Shape shape, Session session) {
    Plan.Held changes = session.hold(changes(before.rows(), after.rows(), shape));
    Expr isNew = changes.ref(WAS).not();
    Row counts =
        session.only(
            changes.groupBy(
                List.of(),
                Aggregation.count("(added)").where(isNew),
                Aggregation.count("(deleted)").where(changes.ref(IS).not()),
                Aggregation.count("(marked)").where(changes.ref(DRIFTED))));
    long added = (Long) requireNonNull(counts.get(0));
    long deleted = (Long) requireNonNull(counts.get(1));
    // A repeated key that was there before makes more pairs than there are surviving keys. So only
    // the new keys need a look, and the whole snapshot is never grouped.
    boolean unique =
        after.count() - added == before.count() - deleted
            && (added < 2
                || session.count(Duplicates.repeated(changes.filter(isNew), shape.key())) == 0);
    return new Boundary(changes, deleted, (Long) requireNonNull(counts.get(2)), unique);
  }

  static Plan changes(Plan before, Plan after, Shape shape) {
    Plan left = after.extend(Expr.of(true).as(IS));
    Plan right = before.extend(Expr.of(true).as(IS));
    Scope now = left.scope();
    Scope then = right.scope().after(left);
    Expr is = now.ref(IS).isNotNull();
    Expr was = then.ref(IS).isNotNull();
    Expr moved = Expr.all(List.of(is, was, same(now, then, shape.compared()))).not();
    Expr differs = same(now, then, shape.uncompared()).not();
    Expr drifted = shape.uncompared().isEmpty() ? Expr.of(false) : moved.not().and(differs);

    List<Named> outputs = new ArrayList<>();
    for (String name : shape.dataNames()) {
      outputs.add(
          (shape.key().contains(name) ? now.ref(name).orElse(then.ref(name)) : now.ref(name))
              .as(name));
    }
    outputs.addAll(List.of(was.as(WAS), is.as(IS), moved.as(MOVED), drifted.as(DRIFTED)));
    if (then.has(Past.OPENED)) {
      shape.dataAnd(Past.OPENED).forEach(name -> outputs.add(then.ref(name).as(earlier(name))));
    }
    // A key of one column is never NULL, and engines join faster on plain equality.
    String first = shape.key().get(0);
    Plan pairs =
        shape.key().size() == 1 && !Types.isNested(now.ref(first).type())
            ? new Plan.Join(
                Plan.Join.Kind.FULL, left, right, now.ref(first).equalTo(then.ref(first)))
            : left.joinMatching(Plan.Join.Kind.FULL, right, shape.key());
    return pairs.filter(moved.or(drifted)).project(outputs);
  }

  private static String earlier(String column) {
    return "(earlier " + column + ")";
  }

  private static Expr same(Scope a, Scope b, List<String> columns) {
    return Expr.all(columns.stream().map(name -> a.ref(name).identicalTo(b.ref(name))).toList());
  }

  /** How many transitions there are. */
  long moved() {
    return changes.rows() - marked;
  }

  /** One for each key that opens a version or is deleted. */
  Plan transitions(Shape shape, Time time) {
    return changes
        .filter(changes.ref(MOVED))
        .select(shape.dataAnd(IS))
        .extend(shape.literal(time).as(Observed.TIME));
  }

  /** The rows for the ledger's marks. */
  Plan marks(Shape shape) {
    return changes.filter(changes.ref(DRIFTED)).conformTo(shape.marked());
  }

  /**
   * The history's whole change, if the earlier population was the open versions. Hashing the closed
   * ones again costs less than reading the table again.
   */
  Optional<Weighted> asChange(Shape shape, Time time) {
    if (!changes.scope().has(earlier(Past.OPENED))) {
      return Optional.empty();
    }
    List<Named> outputs = new ArrayList<>();
    shape.dataNames().forEach(name -> outputs.add(changes.ref(earlier(name)).as(name)));
    outputs.add(changes.ref(earlier(Past.OPENED)).as(Observed.TIME));
    outputs.add(Expr.of(true).as(Intervals.OPENS));

    Plan closed = changes.filter(changes.ref(WAS).and(changes.ref(MOVED))).project(outputs);
    Plan transitions = transitions(shape, time);
    Plan opened = transitions.filter(transitions.ref(IS));
    return Optional.of(new Intervals(shape).step(closed, opened, time));
  }
}
