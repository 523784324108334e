package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Listener;
import io.varve.Row;
import io.varve.Time;
import io.varve.Verification;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.files.Delivery;
import io.varve.history.Inbox.Pending;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.text.Words;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Checks a history. If its versions keep the invariants and give each snapshot's rows at that
 * snapshot's time, they are the only ones that do, so this is as good as recomputing them.
 */
public final class HistoryCheck {
  private static final String NEXT =
      "RESTORE the table to a version that passes, or load the files under another name";

  private final StoredHistory history;
  private final Shape shape;
  private final Session session;
  private final Listener listener;
  private final Problems problems = new Problems();

  public HistoryCheck(StoredHistory history, Run run) {
    this.history = history;
    this.shape = history.shape();
    this.session = run.session();
    this.listener = run.listener();
  }

  public Verification verify() {
    checkVersions();
    checkCounts();
    List<Snapshot> snapshots = history.ledger().snapshots();
    // Snapshots that came in the same files are read together.
    Map<List<Object>, List<Snapshot>> groups =
        snapshots.stream()
            .filter(snapshot -> snapshot.files().stream().allMatch(HistoryCheck::isStillThere))
            .collect(
                Collectors.groupingBy(
                    snapshot -> List.of(snapshot.files(), snapshot.loading()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    long done = 0;
    for (List<Snapshot> group : groups.values()) {
      listener.progress(history.name(), done++, groups.size());
      compareWithFiles(group);
    }
    listener.progress(history.name(), done, groups.size());
    if (history.table().changedByOthers()) {
      problems.addAll(history.changedByOthers().problems());
    }
    long compared = groups.values().stream().mapToLong(List::size).sum();
    return new Verification(
        history.name(),
        "invariants, and "
            + compared
            + " of "
            + Words.count(snapshots.size(), "snapshot")
            + " against their files",
        problems.list());
  }

  private void checkVersions() {
    Plan table = history.table().scan();
    Plan rows =
        table.window(
            shape.key(),
            List.of(SortKey.ascending(table.ref(Shape.VALID_FROM))),
            WindowCall.lead("(next from)", table.ref(Shape.VALID_FROM)),
            WindowCall.lead("(next hash)", table.ref(Shape.HASHDIFF)));
    Expr from = rows.ref(Shape.VALID_FROM);
    Expr to = rows.ref(Shape.VALID_TO);
    Expr nextFrom = rows.ref("(next from)");
    Expr hashdiff = rows.ref(Shape.HASHDIFF);
    Map<String, Expr> faults = new LinkedHashMap<>();
    faults.put("is valid for no time", from.isNull().or(to.atMost(from)));
    faults.put(
        "overlaps the next", nextFrom.isNotNull().and(to.isNull().or(nextFrom.lessThan(to))));
    faults.put(
        "has an isactive that contradicts its validto",
        rows.ref(Shape.IS_ACTIVE).matches(to.isNull()).not());
    faults.put(
        "has a hashdiff that is not that of its values",
        hashdiff.matches(shape.hashdiff(rows.scope())).not());
    faults.put(
        "is the same as the next",
        to.equalTo(nextFrom).and(hashdiff.equalTo(rows.ref("(next hash)"))));
    Plan faulty = session.hold(rows.filter(Expr.any(List.copyOf(faults.values()))));
    faults.forEach(
        (fault, condition) ->
            report(
                faulty.filter(condition),
                row -> "its version from " + row.get(Shape.VALID_FROM) + " " + fault));
  }

  /** The versions that start and end at each time must leave as many keys as its snapshot had. */
  private void checkCounts() {
    Plan table = history.table().scan();
    NavigableMap<Time, Snapshot> snapshots = history.ledger().byTime();
    NavigableMap<Time, Long> growth = new TreeMap<>();
    for (String bound : List.of(Shape.VALID_FROM, Shape.VALID_TO)) {
      Expr value = table.ref(bound);
      for (Row group :
          session
              .query(
                  table
                      .filter(value.isNotNull())
                      .groupBy(List.of(bound), Aggregation.count("(rows)")))
              .toList()) {
        Time time = Shape.time(group.get(0));
        long rows = (Long) requireNonNull(group.get(1));
        growth.merge(time, bound.equals(Shape.VALID_FROM) ? rows : -rows, Long::sum);
        if (!snapshots.containsKey(time)) {
          report(
              table.filter(value.equalTo(shape.literal(time))),
              row -> bound + " is " + time + ", and no snapshot has that time");
        }
      }
    }
    for (Snapshot snapshot : snapshots.values()) {
      long keys =
          growth.headMap(snapshot.time(), true).values().stream().mapToLong(Long::longValue).sum();
      if (keys != snapshot.rows()) {
        problems.data(
            "%s has %s at %s, and that snapshot had %d"
                .formatted(
                    history.name(), Words.count(keys, "key"), snapshot.time(), snapshot.rows()),
            NEXT);
        return;
      }
    }
  }

  private static boolean isStillThere(Delivery file) {
    return Files.isRegularFile(file.file())
        && Delivery.of(file.file(), List.of(file)).checksum().equals(file.checksum());
  }

  private void compareWithFiles(List<Snapshot> group) {
    Snapshot first = group.get(0);
    Loading loading = first.loading();
    List<Pending> files =
        first.files().stream()
            .map(file -> new Pending(file, loading.asOfColumn() == null ? first.time() : null))
            .toList();
    Map<Time, Arrival> arrivals =
        new Arrivals(files, history.definition(), loading, session, problems).byTime(shape);
    for (Snapshot snapshot : group) {
      Optional.ofNullable(arrivals.get(snapshot.time()))
          .flatMap(
              arrival ->
                  arrival
                      .read()
                      .flatMap(
                          rows ->
                              new Duplicates(shape, loading.precedence(), session, problems)
                                  .resolve(rows, arrival.toString())))
          .ifPresent(rows -> compare(snapshot, rows));
    }
  }

  private void compare(Snapshot snapshot, Population file) {
    Weighted expected = Weighted.of(file.rows());
    Function<Row, String> differs =
        row -> "at " + snapshot.time() + " it is not as in " + snapshot.files().get(0).path();
    report(
        Weighted.of(history.population(snapshot.time()).select(shape.dataNames()))
            .minus(expected)
            .consolidate()
            .plan(),
        differs);
    if (!shape.uncompared().isEmpty()) {
      Plan opened =
          history
              .table()
              .scan(history.column(Shape.VALID_FROM).equalTo(shape.literal(snapshot.time())));
      Weighted extra = Weighted.of(opened.select(shape.dataNames())).minus(expected).consolidate();
      report(extra.filter(Expr.of(0).lessThan(extra.weight())).plan(), differs);
    }
    file.release(session);
  }

  /** Notes the first of the rows, if there are any. */
  private void report(Plan rows, Function<Row, String> fault) {
    for (Row row : session.query(rows.sortBy(shape.key()).limit(1)).toList()) {
      problems.data(history.name() + ", " + shape.keyOf(row) + ": " + fault.apply(row), NEXT);
    }
  }
}
