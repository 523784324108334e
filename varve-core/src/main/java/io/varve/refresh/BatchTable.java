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
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.Layout;
import io.varve.table.Lease;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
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

  private record Published(String tableId, Batch batch) {
    boolean isCoveredBy(String listed) {
      return listed.startsWith(tableId + " ")
          && Long.parseLong(listed.substring(tableId.length() + 1)) >= batch.id();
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
    Batch.of(version)
        .map(batch -> new Published(version.id(), batch))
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
            failure.problems().get(0).fact(),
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
    Map<String, String> properties = base.map(TableVersion::properties).orElse(Map.of());
    published
        .entrySet()
        .removeIf(
            each ->
                each.getValue().isCoveredBy(properties.getOrDefault(LISTED + each.getKey(), "")));
    List<Row> rows = new ArrayList<>(failures);
    published.forEach((name, each) -> rows.add(row(name, each.batch())));
    if (rows.isEmpty()) {
      return;
    }
    try (Transaction commit =
        base.isPresent()
            ? Transaction.on(base.get(), run.listener())
            : Transaction.create(table, COLUMNS, run.listener())) {
      published.forEach(
          (name, each) ->
              commit.setProperty(LISTED + name, each.tableId() + " " + each.batch().id()));
      commit.applyConsolidated(
          run.session(), Weighted.of(Plan.Values.of(COLUMNS, rows)), Layout.plain());
      commit.commit("WRITE");
    }
  }

  private static Row row(String name, Batch batch) {
    return Row.of(
        COLUMNS,
        name,
        batch.id(),
        batch.lowerBound(),
        batch.upperBound(),
        "published",
        batch.strategy(),
        batch.reason(),
        batch.rowsAdded(),
        batch.rowsRemoved(),
        batch.violations(),
        batch.startedAt().instant(),
        BigDecimal.valueOf(batch.millis(), 3));
  }
}
