package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.Option;
import io.varve.Time;
import io.varve.Type;
import io.varve.catalog.Batch;
import io.varve.files.Contents;
import io.varve.files.RecordTable;
import io.varve.files.database.DatabaseRows;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ReadOptions;
import io.varve.history.algebra.CountedRows;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.SourceSchema;
import io.varve.history.validate.Window;
import io.varve.history.validate.WithdrawnRows;
import io.varve.plan.Plan;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.storage.Database;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a database: all its rows as a snapshot at the time of its clock, or its recent rows as
 * events.
 */
final class DatabaseSource implements HistorySource {
  private final RunContext context;
  private final Database database;
  private final boolean events;
  private @Nullable DatabaseRows rows;

  DatabaseSource(RunContext context, Database database) {
    this.context = context;
    this.database = database;
    events = context.definition().kind() == HistoryClauses.Kind.EVENTS;
  }

  @Override
  public Optional<String> waiting() {
    return Optional.empty();
  }

  @Override
  public boolean isPolled() {
    return true;
  }

  /** A database writes its numbers with a point. */
  private ReadOptions options() {
    LoadSettings loading = context.definition().loading();
    Map<String, String> given = new HashMap<>(loading.options());
    given.putIfAbsent(Option.DECIMAL_SEPARATOR.key(), ".");
    return new GivenOptions(given, loading.syntax()).reading(loading.renames(), loading.unread());
  }

  private DatabaseRows rows() {
    if (rows == null) {
      rows =
          new DatabaseRows(
              database,
              options(),
              context.definition().loading().given().passwordVariable(),
              context.definition().required(),
              since());
    }
    return rows;
  }

  /**
   * A row that is dated ahead must not hide those that come before it, so the bound is no later
   * than the last run. A new definition reads all rows.
   */
  private Optional<DatabaseRows.Since> since() {
    LoadSettings loading = context.definition().loading();
    return context
        .before()
        .filter(history -> events && history.definition().equals(context.definition()))
        .flatMap(history -> Batch.of(history.table()))
        .flatMap(
            batch ->
                context
                    .ledger()
                    .last()
                    .map(last -> Collections.min(List.of(last, batch.startedAt()))))
        .map(
            from ->
                new DatabaseRows.Since(
                    requireNonNull(loading.asOfColumn()),
                    from.instant().minus(loading.given().lookback())));
  }

  @Override
  public Columns columns(Problems earlier) {
    return new Columns(
        List.of(
            new SourceSchema(
                database.name(), rows().headers(context.definition().types().keySet()))),
        context.definition().timeType().orElse(Type.TIMESTAMP),
        earlier);
  }

  @Override
  public Step<Reading> addSteps(
      ProgramBuilder program,
      HistorySchema schema,
      Columns columns,
      Step<StoredObservations> past) {
    return program.action(
        "read",
        "Reads "
            + (events ? "the recent rows of " : "")
            + database.name()
            + ", in one transaction.",
        List.of(),
        List.of(past),
        inputs -> read(schema, columns, inputs.get(past)));
  }

  private Reading read(HistorySchema schema, Columns columns, StoredObservations past) {
    columns.require(context, schema, past);
    ObservationReader reader =
        new ObservationReader(
            context, schema, context.definition().loading(), columns.sourceSchemas());
    Contents contents =
        new RecordTable(rows(), options()).read(context.session(), reader.wanted(), schema.key());
    Problems.of(contents.problems()).throwIfAny();
    SourceProgress progress = SourceProgress.of(past.ledger());
    if (events) {
      Checked<CountedRows> observed = reader.observe(contents, null, database.name());
      Plan fresh =
          new WithdrawnRows(context, schema, past)
              .events(observed.get().rows(), List.of(database.name()));
      return new Reading(
          new Window.Events(fresh, database.name(), Set.of()),
          progress,
          List.of(),
          reader,
          observed.problems());
    }
    // A clock may be put back.
    Time time =
        Collections.max(
            List.of(
                Time.of(rows().readAt()),
                past.ledger()
                    .last()
                    .map(last -> Time.of(last.instant().plusMillis(1)))
                    .orElse(Time.of(Instant.EPOCH))));
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    arrivals.put(
        time,
        new Arrival.Delivered(
            time,
            database.name() + " at " + time,
            Map.of(),
            schema.dataNames().stream()
                .filter(name -> !columns.sourceSchemas().get(0).names().contains(name))
                .toList(),
            () -> reader.observe(contents, time, database.name())));
    return new Reading(new Window.Snapshots(arrivals), progress, List.of(), reader, Problems.NONE);
  }

  @Override
  public boolean foundNothing(Ledger merged) {
    return !events
        && merged.stages().transitions() == 0
        && merged.rejects().equals(context.ledger().rejects())
        && merged.snapshots().get(merged.snapshots().size() - 1).uncomparedValues().rows() == 0;
  }
}
