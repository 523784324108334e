package io.varve.refresh;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import io.varve.table.write.Erasures;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import io.varve.view.ConstraintViolation;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The lake's table {@code varve_batches}. It is written after the commits that it describes, and a
 * property for each table says up to which batch, so that a later run can mend what a crash left
 * out.
 */
final class BatchTable {
  private static final String LISTED = "varve.listed.";
  private static final List<Column> COLUMNS =
      ((Type.Struct)
              Type.parse(
                  "STRUCT<name STRING, batch_id BIGINT, lower_bound STRING, upper_bound STRING, status STRING, strategy STRING, reason STRING,"
                      + " rows_added BIGINT, rows_removed BIGINT, violations MAP<STRING, BIGINT>, started_at TIMESTAMP, seconds DECIMAL(18,3)>"))
          .fields();

  /** How far a table's batches are listed, and listed as frozen. It is stored as a property. */
  private record Mark(String tableId, long batch, long frozen) {
    /** The mark that lists all of a version's batches. */
    static Mark of(TableVersion version) {
      return new Mark(
          version.id(), Batch.of(version).map(Batch::id).orElse(0L), Batch.frozenThrough(version));
    }

    /** The mark of an earlier table of the same name counts for nothing. */
    static Mark stored(Optional<TableVersion> listing, String name, TableVersion version) {
      return listing
          .map(found -> found.properties().get(LISTED + name))
          .map(text -> text.split(" ", -1))
          .filter(fields -> fields[0].equals(version.id()))
          .map(fields -> new Mark(fields[0], Long.parseLong(fields[1]), Long.parseLong(fields[2])))
          .orElse(new Mark(version.id(), 0, 0));
    }

    boolean covers(Mark other) {
      return batch >= other.batch && frozen >= other.frozen;
    }

    String text() {
      return tableId + " " + batch + " " + frozen;
    }
  }

  private final DeltaTable table;
  private final LazyEngine engine;
  private final Map<String, TableVersion> published = new LinkedHashMap<>();
  private final List<Row> failures = new ArrayList<>();

  BatchTable(Catalog catalog, LazyEngine engine) {
    this.table = catalog.table(Catalog.BATCHES);
    this.engine = engine;
  }

  /** Notes a version whose batches, and all before them, are to be listed. */
  void add(String name, TableVersion version) {
    published.put(name, version);
  }

  void addFailure(String name, TableVersion version, VarveException failure, Instant started) {
    Optional<Batch> last = Batch.of(version);
    Map<String, Long> violations =
        failure.getCause() instanceof ConstraintViolation violated ? violated.counts() : Map.of();
    failures.add(
        Row.of(
            COLUMNS,
            name,
            last.map(Batch::id).orElse(0L) + 1,
            last.map(Batch::upperBound).orElse(null),
            null,
            "failed",
            null,
            violations.isEmpty() ? Alerts.summary(failure) : "a constraint was broken",
            0L,
            0L,
            violations,
            Time.of(started).instant(),
            BigDecimal.valueOf(Duration.between(started, Instant.now()).toMillis(), 3)));
  }

  /**
   * A failure here is only a warning: the tables are right, and the next run lists their batches.
   */
  void flush() {
    try {
      if (!published.isEmpty()) {
        forgetListed(table.latestWhenListed());
      }
      if (!published.isEmpty() || !failures.isEmpty()) {
        try (Lease lease = table.lease();
            LazySession run = engine.start()) {
          append(table.latest(), run);
        }
      }
    } catch (VarveException e) {
      engine
          .listener()
          .warning(Catalog.BATCHES + " was not written: " + e.problems().get(0).fact());
    }
  }

  /** A version of a table that has been dropped since must not take its successor's mark. */
  private void forgetListed(Optional<TableVersion> base) {
    published
        .entrySet()
        .removeIf(
            each -> {
              TableVersion version = each.getValue();
              Mark mark = Mark.stored(base, each.getKey(), version);
              return mark.covers(Mark.of(version))
                  || (mark.batch() == 0
                      && !version
                          .table()
                          .latest()
                          .map(TableVersion::id)
                          .equals(Optional.of(version.id())));
            });
  }

  private void append(Optional<TableVersion> base, LazySession run) {
    if (base.isPresent() && !base.get().columns().equals(COLUMNS)) {
      throw VarveException.data(
          "it has other columns than Varve's", "keep that table under another name");
    }
    forgetListed(base);
    if (published.isEmpty() && failures.isEmpty()) {
      return;
    }
    List<Row> rows = new ArrayList<>(failures);
    List<Weighted> freezes = new ArrayList<>();
    published.forEach(
        (name, each) -> {
          rows.addAll(unlisted(base, name, each));
          freezing(base, name, each).ifPresent(freezes::add);
        });
    Plan added = Plan.Values.of(COLUMNS, rows);
    Weighted sum = Weighted.sum(Positions.concat(List.of(Weighted.of(added)), freezes));
    Optional<Expr> erased = erasedBounds(base);
    try (Transaction commit = Transaction.next(table, base, COLUMNS, run.listener())) {
      published.forEach((name, each) -> commit.setProperty(LISTED + name, Mark.of(each).text()));
      if (erased.isPresent()) {
        base.ifPresent(found -> Erasures.record(commit, found));
        Plan all =
            base.map(found -> sum.plus(Weighted.of(found.scan())))
                .orElse(sum)
                .consolidate()
                .positivePart();
        commit.overwrite(
            run.session(),
            all.project(
                all.scope().named().stream()
                    .map(
                        each ->
                            each.name().endsWith("_bound")
                                ? new Expr.If(erased.get(), Expr.nullOf(Type.STRING), each.value())
                                    .as(each.name())
                                : each)
                    .toList()),
            Layout.plain());
      } else if (freezes.isEmpty()) {
        commit.append(run.session(), added);
      } else {
        commit.apply(run.session(), sum, Layout.plain());
      }
      commit.commit("WRITE");
    }
  }

  /** Which rows have bounds that name PER values which have been erased since they were listed. */
  private Optional<Expr> erasedBounds(Optional<TableVersion> base) {
    Scope row = new Scope(COLUMNS, 0);
    List<Expr> rows = new ArrayList<>();
    published.forEach(
        (name, version) -> {
          long last = Batch.boundsErasedThrough(version);
          if (last > 0 && last >= Mark.stored(base, name, version).batch()) {
            Expr failed = row.ref("status").equalTo(Expr.of("failed"));
            rows.add(
                row.ref("name")
                    .equalTo(Expr.of(name))
                    .and(row.ref("batch_id").atMost(Expr.of(last)).or(failed)));
          }
        });
    return rows.isEmpty() ? Optional.empty() : Optional.of(Expr.any(rows));
  }

  /** Whether a table is a view or a history, as far as is known without its log. */
  static Optional<Boolean> lists(String name, PinnedVersions pins) {
    return pins.readable(Catalog.BATCHES)
        .map(table -> table.properties().containsKey(LISTED + name));
  }

  /** The rows of a table's batches that are not listed. */
  private static List<Row> unlisted(
      Optional<TableVersion> base, String name, TableVersion version) {
    return Batch.since(Mark.stored(base, name, version).batch(), version).stream()
        .map(batch -> row(name, batch, Batch.frozenThrough(version)))
        .toList();
  }

  /** The change that gives the listed batches which were frozen since their new status. */
  private static Optional<Weighted> freezing(
      Optional<TableVersion> base, String name, TableVersion version) {
    long lastFrozen = Batch.frozenThrough(version);
    if (base.isEmpty() || Mark.stored(base, name, version).frozen() >= lastFrozen) {
      return Optional.empty();
    }
    Scope row = new Scope(COLUMNS, 0);
    Plan old =
        base.get()
            .scan(
                Expr.all(
                    List.of(
                        row.ref("name").equalTo(Expr.of(name)),
                        row.ref("status").equalTo(Expr.of("published")),
                        row.ref("batch_id").atMost(Expr.of(lastFrozen)))));
    Plan frozen =
        old.project(
            row.named().stream()
                .map(
                    column ->
                        column.name().equals("status") ? Expr.of("frozen").as("status") : column)
                .toList());
    return Optional.of(Weighted.of(frozen).minus(Weighted.of(old)));
  }

  /** One table's batches, as they would be listed after mending. */
  Plan of(String name, TableVersion version) {
    Optional<TableVersion> base = table.latest();
    Expr its = new Scope(COLUMNS, 0).ref("name").equalTo(Expr.of(name));
    Weighted rows =
        Weighted.of(base.map(found -> found.scan(its)).orElse(Plan.empty(COLUMNS)))
            .plus(Weighted.of(Plan.Values.of(COLUMNS, unlisted(base, name, version))));
    return freezing(base, name, version)
        .map(rows::plus)
        .orElse(rows)
        .consolidate()
        .positivePart()
        .sortBy(List.of("started_at", "batch_id"));
  }

  private static Row row(String name, Batch batch, long lastFrozen) {
    return Row.of(
        COLUMNS,
        name,
        batch.id(),
        batch.lowerBound(),
        batch.upperBound(),
        lastFrozen >= batch.id() ? "frozen" : "published",
        batch.strategy(),
        batch.reason(),
        batch.rowsAdded(),
        batch.rowsRemoved(),
        batch.violations(),
        batch.startedAt().instant(),
        BigDecimal.valueOf(batch.millis(), 3));
  }
}
