package io.varve.refresh;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.engine.Run;
import io.varve.engine.Runner;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.Layout;
import io.varve.table.Lease;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import io.varve.text.Words;
import io.varve.view.Violated;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  /** A table's last batch, and the last that is frozen. */
  private record Published(String tableId, Batch batch, long frozen) {
    static Optional<Published> of(TableVersion version) {
      return Batch.of(version)
          .map(batch -> new Published(version.id(), batch, Batch.frozenThrough(version)));
    }

    /** As its property says how far it is listed. */
    String mark() {
      return tableId + " " + batch.id() + " " + frozen;
    }

    boolean isListed(String mark) {
      return reaches(mark, 1, batch.id());
    }

    boolean isListedFrozen(String mark) {
      return frozen == 0 || reaches(mark, 2, frozen);
    }

    boolean isCoveredBy(String mark) {
      return isListed(mark) && isListedFrozen(mark);
    }

    private boolean reaches(String mark, int field, long id) {
      return mark.startsWith(tableId + " ") && Long.parseLong(mark.split(" ", -1)[field]) >= id;
    }
  }

  private final DeltaTable table;
  private final Runner runner;
  private final Map<String, Published> published = new LinkedHashMap<>();
  private final List<Row> failures = new ArrayList<>();
  private @Nullable Map<String, String> listed;

  BatchTable(Catalog catalog, Runner runner) {
    this.table = catalog.table(Catalog.BATCHES);
    this.runner = runner;
  }

  /** Lists a version's batch now, if it is missing: the table's next commit would lose it. */
  void mend(String name, TableVersion version) {
    add(name, version);
    if (published.containsKey(name)) {
      flush();
    }
  }

  void add(String name, TableVersion version) {
    if (listed == null) {
      listed = table.latest().map(TableVersion::properties).orElse(Map.of());
    }
    String upTo = listed.getOrDefault(LISTED + name, "");
    Published.of(version)
        .filter(each -> !each.isCoveredBy(upTo))
        .ifPresent(each -> published.put(name, each));
  }

  void addFailure(String name, TableVersion version, VarveException failure, Instant started) {
    Optional<Batch> last = Batch.of(version);
    Map<String, Long> violations =
        failure.getCause() instanceof Violated violated ? violated.counts() : Map.of();
    failures.add(
        Row.of(
            COLUMNS,
            name,
            last.map(Batch::id).orElse(0L) + 1,
            last.map(Batch::upperBound).orElse(null),
            null,
            "failed",
            null,
            // The problems quote rows, which an ERASE could not reach here.
            violations.isEmpty()
                ? "the data was refused, with " + Words.count(failure.problems().size(), "problem")
                : "a constraint was broken",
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
    if (published.isEmpty() && failures.isEmpty()) {
      return;
    }
    try (Lease lease = table.lease();
        Run run = runner.start()) {
      append(table.latest(), run);
    } catch (VarveException e) {
      runner
          .listener()
          .warning(Catalog.BATCHES + " was not written: " + e.problems().get(0).fact());
    }
    published.clear();
    failures.clear();
    listed = null;
  }

  private void append(Optional<TableVersion> base, Run run) {
    if (base.isPresent() && !base.get().columns().equals(COLUMNS)) {
      throw VarveException.data("it has other columns than Varve's", "drop it");
    }
    published.entrySet().removeIf(each -> each.getValue().isCoveredBy(mark(base, each.getKey())));
    if (published.isEmpty() && failures.isEmpty()) {
      return;
    }
    List<Weighted> change =
        new ArrayList<>(List.of(Weighted.of(Plan.Values.of(COLUMNS, failures))));
    published.forEach((name, each) -> change.add(change(base, name, each)));
    Weighted sum = Weighted.sum(change);
    boolean consolidated =
        published.entrySet().stream()
            .allMatch(each -> each.getValue().isListedFrozen(mark(base, each.getKey())));
    try (Transaction commit =
        base.isPresent()
            ? Transaction.on(base.get(), run.listener())
            : Transaction.create(table, COLUMNS, run.listener())) {
      published.forEach((name, each) -> commit.setProperty(LISTED + name, each.mark()));
      commit.applyConsolidated(
          run.session(), consolidated ? sum : sum.consolidate(), Layout.plain());
      commit.commit("WRITE");
    }
  }

  private static String mark(Optional<TableVersion> base, String name) {
    return base.map(version -> version.properties().get(LISTED + name)).orElse("");
  }

  /** The row of a batch that is not listed, and the new status of those that have been frozen. */
  private static Weighted change(Optional<TableVersion> base, String name, Published last) {
    String mark = mark(base, name);
    Weighted added =
        Weighted.of(
            Plan.Values.of(COLUMNS, last.isListed(mark) ? List.of() : List.of(row(name, last))));
    if (base.isEmpty() || last.isListedFrozen(mark)) {
      return added;
    }
    Scope row = new Scope(COLUMNS, 0);
    Plan old =
        base.get()
            .scan(
                Expr.all(
                    List.of(
                        row.ref("name").equalTo(Expr.of(name)),
                        row.ref("status").equalTo(Expr.of("published")),
                        row.ref("batch_id").atMost(Expr.of(last.frozen())))));
    Plan frozen =
        old.project(
            row.named().stream()
                .map(
                    column ->
                        column.name().equals("status") ? Expr.of("frozen").as("status") : column)
                .toList());
    return added.plus(Weighted.of(frozen)).minus(Weighted.of(old));
  }

  /** One table's batches, as they would be listed after mending. */
  Plan of(String name, TableVersion version) {
    Optional<TableVersion> base = table.latest();
    Expr its = new Scope(COLUMNS, 0).ref("name").equalTo(Expr.of(name));
    Weighted rows = Weighted.of(base.map(found -> found.scan(its)).orElse(Plan.empty(COLUMNS)));
    return Published.of(version)
        .map(last -> rows.plus(change(base, name, last)))
        .orElse(rows)
        .consolidate()
        .positivePart()
        .sortBy(List.of("started_at", "batch_id"));
  }

  private static Row row(String name, Published published) {
    Batch batch = published.batch();
    return Row.of(
        COLUMNS,
        name,
        batch.id(),
        batch.lowerBound(),
        batch.upperBound(),
        published.frozen() >= batch.id() ? "frozen" : "published",
        batch.strategy(),
        batch.reason(),
        batch.rowsAdded(),
        batch.rowsRemoved(),
        batch.violations(),
        batch.startedAt().instant(),
        BigDecimal.valueOf(batch.millis(), 3));
  }
}
