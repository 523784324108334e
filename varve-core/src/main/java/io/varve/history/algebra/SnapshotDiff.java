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
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.table.scan.RowPositions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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
    CountedRows changes, long added, long deleted, long uncomparedChanges, boolean keysAreUnique) {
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
    Plan.Materialized changes =
        session.materialize(changes(before.rows(), after.rows(), List.of(), schema));
    SnapshotDiff diff =
        counted(CountedRows.of(changes, false), session.only(counts(changes, List.of())));
    // A repeated key that was there before makes more pairs than there are surviving keys. So only
    // the new keys need a look, and the whole snapshot is never grouped.
    boolean unique =
        after.count() - diff.added == before.count() - diff.deleted
            && (diff.added < 2
                || session.count(
                        ObservationColumns.repeated(
                            changes.filter(changes.ref(WAS).not()), schema.key()))
                    == 0);
    return new SnapshotDiff(diff.changes, diff.added, diff.deleted, diff.uncomparedChanges, unique);
  }

  /**
   * Makes the comparisons of many times at once. Both sides have a time, and one row for each key
   * and time. The results last as long as the session.
   */
  public static Function<Time, SnapshotDiff> byTime(
      Plan before, Plan after, HistorySchema schema, Session session) {
    List<String> time = List.of(ObservationColumns.TIME);
    Plan.Materialized changes =
        session.materialize(changes(before, after, time, schema).sortBy(time));
    Map<Time, SnapshotDiff> diffs = new HashMap<>();
    for (Row counts : session.query(counts(changes, time)).toList()) {
      Time at = HistorySchema.time(counts.get(0));
      Plan its = changes.filter(changes.ref(ObservationColumns.TIME).equalTo(schema.literal(at)));
      diffs.put(at, counted(CountedRows.of(its, count(counts, "(rows)")), counts));
    }
    SnapshotDiff none =
        new SnapshotDiff(CountedRows.of(Plan.empty(changes.columns()), 0), 0, 0, 0, true);
    return at -> diffs.getOrDefault(at, none);
  }

  private static Plan counts(Plan changes, List<String> groups) {
    return changes.groupBy(
        groups,
        Aggregation.count("(rows)"),
        Aggregation.count("(added)").where(changes.ref(WAS).not()),
        Aggregation.count("(deleted)").where(changes.ref(IS).not()),
        Aggregation.count("(marked)").where(changes.ref(MOVED).not()));
  }

  private static SnapshotDiff counted(CountedRows changes, Row counts) {
    return new SnapshotDiff(
        changes,
        count(counts, "(added)"),
        count(counts, "(deleted)"),
        count(counts, "(marked)"),
        true);
  }

  private static long count(Row counts, String name) {
    return (Long) requireNonNull(counts.get(name));
  }

  /** Rows are paired by the key and by some further columns. */
  public static Plan changes(Plan before, Plan after, List<String> further, HistorySchema schema) {
    boolean open = before.scope().has(Versions.OPENED);
    List<String> key = Positions.concat(schema.key(), further);
    List<String> later =
        Stream.concat(key.stream(), schema.dataNames().stream()).distinct().toList();
    List<String> earlier =
        open ? Stream.concat(later.stream(), Versions.OF_VERSION.stream()).toList() : later;
    Plan.Differences pairs =
        new Plan.Differences(after.select(later), before.select(earlier), key.size());
    Scope now = pairs.leftScope();
    Scope then = pairs.rightScope();
    Expr moved = schema.uncompared().isEmpty() ? Expr.of(true) : pairs.differsIn(schema.compared());
    List<Named> outputs = new ArrayList<>();
    for (String name : Positions.concat(schema.dataNames(), further)) {
      outputs.add(
          (key.contains(name) ? now.ref(name).orElse(then.ref(name)) : now.ref(name)).as(name));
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
    return changes.count() - uncomparedChanges;
  }

  /** How many of the earlier rows were changed or deleted. */
  public long rowsLeft() {
    return changes.count() - added;
  }

  /** How many of the later rows are new or changed. */
  public long rowsCome() {
    return changes.count() - deleted;
  }

  /** A transition for each key that opens a version or is deleted. */
  public Plan transitions(HistorySchema schema, Time time) {
    Plan rows = changes.rows();
    return rows.filter(rows.ref(MOVED))
        .select(schema.dataAnd(IS))
        .extend(schema.literal(time).as(ObservationColumns.TIME));
  }

  /** The keys that changed only in columns that are not compared, with their new values. */
  public Plan uncomparedValues(HistorySchema schema) {
    Plan rows = changes.rows();
    return rows.filter(rows.ref(MOVED).not()).conformTo(schema.keyAndUncompared());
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
    Plan rows = changes.rows();
    if (!rows.scope().has(earlier(Versions.OPENED))) {
      return Optional.empty();
    }
    List<Named> outputs = new ArrayList<>();
    schema.dataNames().forEach(name -> outputs.add(rows.ref(earlier(name)).as(name)));
    outputs.add(rows.ref(earlier(Versions.OPENED)).as(ObservationColumns.TIME));
    outputs.add(Expr.of(true).as(VersionIntervals.OPENS));
    outputs.add(schema.literal(time).as(VersionIntervals.NEXT));

    Expr closes = rows.ref(WAS).and(rows.ref(MOVED));
    Plan closed = rows.filter(closes).project(outputs);
    Plan places =
        rows.filter(closes)
            .project(
                RowPositions.NAMES.stream().map(name -> rows.ref(earlier(name)).as(name)).toList());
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
