package io.varve.history.merge;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Arrival;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Makes the steps of many small, consecutive new snapshots at once, since an engine takes as long
 * for a statement as for thousands of rows. They are the steps that {@link SnapshotStep#from} would
 * make one by one, provided that each is admitted.
 *
 * <p>An observation holds until its key is observed again, or until its PER value next delivers,
 * whichever is first. So it is the earlier side of its key's comparison at that time.
 */
final class SnapshotLookahead {
  private static final int FEWEST_SNAPSHOTS = 4;
  private static final int MOST_SNAPSHOTS = 64;
  private static final long MOST_ROWS_EACH = 10_000;
  private static final String TIME = ObservationColumns.TIME;
  private static final String NEXT_DELIVERY = "(next delivery)";
  private static final String NEXT_OBSERVATION = "(next observation)";
  private static final String UNTIL = "(until)";
  private static final String REPEATED = "(repeated)";

  /**
   * One snapshot's step.
   *
   * @param groups as {@link SnapshotAssembler#groups} gives them
   */
  record Foreseen(SnapshotStep step, List<Row> groups) {}

  private final HistorySchema schema;
  private final Session session;
  private final NavigableMap<Time, Arrival> arrivals;
  private final NavigableMap<Time, Ledger.Snapshot> loaded;
  private final Map<Time, Checked<CountedRows>> read = new HashMap<>();
  private final Map<Time, Foreseen> foreseen = new HashMap<>();

  /** The observations of the last two batches, which steps may still read. */
  private final Deque<Plan.Materialized> held = new ArrayDeque<>();

  /** False if snapshots have rows to hide or to resolve, which takes a step of their own. */
  private boolean applies;

  SnapshotLookahead(
      RunContext context,
      HistorySchema schema,
      NavigableMap<Time, Arrival> arrivals,
      NavigableMap<Time, Ledger.Snapshot> loaded) {
    this.schema = schema;
    this.session = context.session();
    this.arrivals = arrivals;
    this.loaded = loaded;
    applies = !context.definition().keepsPrecedence();
  }

  /** An arrival's rows, which are read only once. */
  Checked<CountedRows> take(Arrival.Delivered arrival) {
    return Optional.ofNullable(read.remove(arrival.time())).orElseGet(arrival.reader());
  }

  /** The step of a time, if all times before it were admitted and have left these keys. */
  Optional<Foreseen> at(Time time, Supplier<CountedRows> before) {
    if (applies && !foreseen.containsKey(time)) {
      NavigableMap<Time, CountedRows> batch = batchFrom(time);
      if (batch.size() >= FEWEST_SNAPSHOTS) {
        foresee(before.get(), batch);
      }
    }
    return Optional.ofNullable(foreseen.remove(time));
  }

  private NavigableMap<Time, CountedRows> batchFrom(Time first) {
    Time end = loaded.ceilingKey(first);
    NavigableMap<Time, CountedRows> batch = new TreeMap<>();
    for (Arrival arrival :
        (end == null ? arrivals.tailMap(first, true) : arrivals.subMap(first, true, end, false))
            .values()) {
      if (batch.size() == MOST_SNAPSHOTS || !(arrival instanceof Arrival.Delivered delivered)) {
        break;
      }
      Checked<CountedRows> rows =
          read.computeIfAbsent(arrival.time(), unused -> delivered.reader().get());
      if (!rows.problems().isEmpty()
          || rows.value().filter(SnapshotLookahead::isSmallAndPlain).isEmpty()) {
        break;
      }
      batch.put(arrival.time(), rows.get());
    }
    return batch;
  }

  private static boolean isSmallAndPlain(CountedRows rows) {
    return !rows.mixed() && rows.count() > 0 && rows.count() <= MOST_ROWS_EACH;
  }

  private void foresee(CountedRows before, NavigableMap<Time, CountedRows> batch) {
    Plan.Materialized all = session.materialize(withEnds(before, batch.values()));
    held.add(all);
    if (held.size() > 2) {
      session.release(held.remove());
    }
    Plan arrived = all.filter(all.ref(TIME).isNotNull());
    List<Row> groups =
        session
            .query(
                SnapshotAssembler.groups(
                    arrived,
                    schema,
                    Aggregation.count(REPEATED)
                        .where(all.ref(NEXT_OBSERVATION).equalTo(all.ref(TIME)))))
            .toList();
    if (groups.stream().anyMatch(group -> !Objects.equals(group.get(REPEATED), 0L))) {
      applies = false;
      return;
    }
    List<Named> ending =
        Positions.concat(all.scope().named(schema.dataNames()), List.of(all.ref(UNTIL).as(TIME)));
    Function<Time, SnapshotDiff> differences =
        SnapshotDiff.byTime(
            all.filter(all.ref(UNTIL).isNotNull()).project(ending), arrived, schema, session);
    Map<Time, List<Row>> groupsByTime = byTime(groups, TIME);
    Map<Time, List<Row>> owned =
        schema.per().isEmpty() ? Map.of() : byTime(session.query(owned(all)).toList(), UNTIL);
    long keys = before.count();
    for (Map.Entry<Time, CountedRows> snapshot : batch.entrySet()) {
      Time time = snapshot.getKey();
      SnapshotDiff boundary = differences.apply(time);
      keys += boundary.added() - boundary.deleted();
      CountedRows after =
          new CountedRows(holdingAt(all, time), keys, snapshot.getValue().held(), false);
      foreseen.put(
          time,
          new Foreseen(
              new SnapshotStep(
                  after,
                  boundary,
                  Optional.empty(),
                  false,
                  Optional.of(owned.getOrDefault(time, List.of()))),
              requireNonNull(groupsByTime.get(time))));
    }
  }

  /**
   * All observations, with the time until which each holds. Those from before the batch have no
   * time.
   */
  private Plan withEnds(CountedRows before, Collection<CountedRows> batch) {
    List<Column> columns =
        Positions.concat(
            schema.data(), List.of(new Column(TIME, schema.timeType()), Contents.FILE));
    List<Plan> parts =
        new ArrayList<>(List.of(before.rows().select(schema.dataNames()).conformTo(columns)));
    batch.forEach(rows -> parts.add(rows.rows().conformTo(columns)));
    Plan rows = Plan.union(parts);
    List<String> slot = PerValues.names(schema);
    Plan deliveries = withNext(rows.groupBy(slot), schema.per(), NEXT_DELIVERY);
    Plan both =
        withNext(
            rows.joinMatching(Plan.Join.Kind.INNER, deliveries, slot)
                .select(Positions.concat(rows.scope().names(), List.of(NEXT_DELIVERY))),
            schema.key(),
            NEXT_OBSERVATION);
    Expr delivery = both.ref(NEXT_DELIVERY);
    Expr observation = both.ref(NEXT_OBSERVATION);
    return both.extend(
        new Expr.If(delivery.lessThan(observation), delivery, observation.orElse(delivery))
            .as(UNTIL));
  }

  private static Plan withNext(Plan rows, List<String> partition, String name) {
    return rows.window(
        partition,
        List.of(SortKey.ascending(rows.ref(TIME))),
        WindowCall.lead(name, rows.ref(TIME)));
  }

  /** As {@link SnapshotStep#owned}, for every time. */
  private Plan owned(Plan all) {
    Expr until = all.ref(UNTIL);
    return all.filter(until.equalTo(all.ref(NEXT_DELIVERY)))
        .groupBy(
            Positions.concat(schema.per(), List.of(UNTIL)),
            Aggregation.count(SnapshotStep.OPEN),
            Aggregation.count(SnapshotStep.DELETED)
                .where(all.ref(NEXT_OBSERVATION).matches(until).not()));
  }

  private Plan holdingAt(Plan all, Time time) {
    Expr at = schema.literal(time);
    Expr from = all.ref(TIME);
    Expr until = all.ref(UNTIL);
    return all.filter(from.isNull().or(from.atMost(at)).and(until.isNull().or(at.lessThan(until))))
        .select(schema.dataNames());
  }

  private static Map<Time, List<Row>> byTime(List<Row> rows, String column) {
    return rows.stream().collect(Collectors.groupingBy(row -> HistorySchema.time(row.get(column))));
  }
}
