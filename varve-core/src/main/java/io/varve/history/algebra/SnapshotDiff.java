package io.varve.history.algebra;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.table.scan.RowPositions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What differs between two snapshots: {@code before ⟗ after} on the key, less the pairs with equal
 * values. This is the only step that reads every row.
 *
 * @param changes the key, the later values (NULL for a deleted key), and {@link #WAS}, {@link #IS}
 *     and {@link #MOVED}
 * @param keysAreUnique whether the later snapshot had one row for each key; if not, the other
 *     components mean nothing
 */
public record SnapshotDiff(
    Plan.Materialized changes,
    long added,
    long deleted,
    long uncomparedChanges,
    boolean keysAreUnique) {
  /** The key was there before. */
  private static final String WAS = "(was)";

  /** The key is there after. */
  private static final String IS = VersionIntervals.OPENS;

  /**
   * The key came, went, or changed in a compared column. Otherwise it changed in another column,
   * and stays in its version.
   */
  private static final String MOVED = "(moved)";

  /** Compares two snapshots. The earlier must have one row for each key. */
  public static SnapshotDiff between(
      CountedRows before, CountedRows after, HistorySchema schema, Session session) {
    Plan.Materialized changes = session.materialize(changes(before.rows(), after.rows(), schema));
    Expr isNew = changes.ref(WAS).not();
    Row counts =
        session.only(
            changes.groupBy(
                List.of(),
                Aggregation.count("(added)").where(isNew),
                Aggregation.count("(deleted)").where(changes.ref(IS).not()),
                Aggregation.count("(marked)").where(changes.ref(MOVED).not())));
    long added = (Long) requireNonNull(counts.get(0));
    long deleted = (Long) requireNonNull(counts.get(1));
    // A repeated key that was there before makes more pairs than there are surviving keys. So only
    // the new keys need a look, and the whole snapshot is never grouped.
    boolean unique =
        after.count() - added == before.count() - deleted
            && (added < 2
                || session.count(ObservationColumns.repeated(changes.filter(isNew), schema.key()))
                    == 0);
    return new SnapshotDiff(changes, added, deleted, (Long) requireNonNull(counts.get(2)), unique);
  }

  public static Plan changes(Plan before, Plan after, HistorySchema schema) {
    boolean open = before.scope().has(Versions.OPENED);
    List<String> later =
        Stream.concat(schema.key().stream(), schema.dataNames().stream()).distinct().toList();
    List<String> earlier =
        open ? Stream.concat(later.stream(), Versions.OF_VERSION.stream()).toList() : later;
    Plan.Differences pairs =
        new Plan.Differences(after.select(later), before.select(earlier), schema.key().size());
    Scope now = pairs.leftScope();
    Scope then = pairs.rightScope();
    Expr moved = schema.uncompared().isEmpty() ? Expr.of(true) : pairs.differsIn(schema.compared());
    List<Named> outputs = new ArrayList<>();
    for (String name : schema.dataNames()) {
      outputs.add(
          (schema.key().contains(name) ? now.ref(name).orElse(then.ref(name)) : now.ref(name))
              .as(name));
    }
    outputs.add(then.ref(Plan.Differences.PRESENT).isNotNull().as(WAS));
    outputs.add(now.ref(Plan.Differences.PRESENT).isNotNull().as(IS));
    outputs.add(moved.as(MOVED));
    if (open) {
      earlier.forEach(name -> outputs.add(then.ref(name).as(earlier(name))));
    }
    return pairs.project(outputs);
  }

  private static String earlier(String column) {
    return "(earlier " + column + ")";
  }

  /** How many transitions there are. */
  public long moved() {
    return changes.rows() - uncomparedChanges;
  }

  /** A transition for each key that opens a version or is deleted. */
  public Plan transitions(HistorySchema schema, Time time) {
    return changes
        .filter(changes.ref(MOVED))
        .select(schema.dataAnd(IS))
        .extend(schema.literal(time).as(ObservationColumns.TIME));
  }

  /** The keys that changed only in columns that are not compared, with their new values. */
  public Plan uncomparedValues(HistorySchema schema) {
    return changes.filter(changes.ref(MOVED).not()).conformTo(schema.keyAndUncompared());
  }

  /**
   * The whole change that one later snapshot makes to a history.
   *
   * @param removed where the versions that it closes are stored
   */
  public record Append(Plan opening, Plan closing, RowPositions removed, long rowsAdded) {}

  /**
   * The history's whole change, if the earlier rows were the open versions. Hashing the closed
   * versions again costs less than reading the table again.
   */
  public Optional<Append> asAppend(HistorySchema schema, Time time) {
    if (!changes.scope().has(earlier(Versions.OPENED))) {
      return Optional.empty();
    }
    List<Named> outputs = new ArrayList<>();
    schema.dataNames().forEach(name -> outputs.add(changes.ref(earlier(name)).as(name)));
    outputs.add(changes.ref(earlier(Versions.OPENED)).as(ObservationColumns.TIME));
    outputs.add(Expr.of(true).as(VersionIntervals.OPENS));
    outputs.add(schema.literal(time).as(VersionIntervals.NEXT));

    Expr closes = changes.ref(WAS).and(changes.ref(MOVED));
    Plan closed = changes.filter(closes).project(outputs);
    Plan places =
        changes
            .filter(closes)
            .project(
                RowPositions.NAMES.stream()
                    .map(name -> changes.ref(earlier(name)).as(name))
                    .toList());
    Plan transitions = transitions(schema, time);
    Plan opened = transitions.filter(transitions.ref(IS));
    return Optional.of(
        new Append(
            opened.conformTo(VersionIntervals.transition(schema)),
            closed.conformTo(VersionIntervals.closing(schema)),
            new RowPositions(places, moved() - added),
            2 * moved() - added - deleted));
  }
}
