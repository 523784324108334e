package io.varve.history.repair;

import io.varve.Column;
import io.varve.Refresh;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.engine.UnionBuilder;
import io.varve.engine.run.LazySession;
import io.varve.files.FileFingerprint;
import io.varve.files.options.GivenOptions;
import io.varve.history.algebra.Edit;
import io.varve.history.algebra.KeyCounts;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.ErasedKeys;
import io.varve.history.run.ErasedValues;
import io.varve.history.run.EventLog;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.LedgerScrub;
import io.varve.history.run.RejectedRows;
import io.varve.history.run.RunContext;
import io.varve.history.run.StateWriter;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Marks;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.sql.RowCondition;
import io.varve.storage.Storage;
import io.varve.table.write.Erasures;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * ERASE: takes keys out of the rows and of all state, which are written anew so that no file that
 * the history still names has their values. Only a hash of each key stays, to keep it out.
 */
public final class Erase {

  private static final int MOST_NAMED = 20;

  private final StoredHistory history;
  private final RunContext context;
  private final HistorySchema schema;
  private final Plan.Materialized keys;
  private final long versions;

  private Erase(StoredHistory history, RunContext context, String condition) {
    this.history = history;
    this.context = context;
    schema = history.schema();
    keys =
        context
            .session()
            .materialize(
                matching(RowCondition.compile(condition, history.name(), schema.columns()))
                    .groupBy(schema.key()));
    versions =
        context
            .session()
            .count(allVersions().joinMatching(Plan.Join.Kind.SEMI, keys, schema.key()));
  }

  private Plan allVersions() {
    return history.versions().where(schema.systemColumns().isVersion(history.versions().row()));
  }

  private String extent() {
    return Words.count(keys.rows(), "key") + " and " + Words.count(versions, "version");
  }

  /** Says why the erasure needs FORCE, if it does. */
  private Optional<String> excess() {
    long all =
        keys.rows() < GivenOptions.FEWEST_REFUSED
            ? 0
            : context.session().count(allVersions().groupBy(schema.key()));
    return GivenOptions.exceeds(
            keys.rows(), context.definition().loading().given().maxDeleteShare(), all)
        ? Optional.of("of the " + Words.count(all, "key") + " that " + history.name() + " has")
        : Optional.empty();
  }

  /** Describes what an erasure would do, without doing it. */
  public static String preview(
      StoredHistory history, String condition, boolean force, LazySession run) {
    Erase erasure = new Erase(history, RunContext.on(history, run), condition);
    return "erase "
        + erasure.extent()
        + erasure
            .excess()
            .filter(unused -> !force)
            .map(all -> ", " + all + ", which needs FORCE")
            .orElse("");
  }

  /**
   * Erases the keys that have a version which meets a condition.
   *
   * @param force whether it may erase more keys than a snapshot may delete
   */
  public static Outcome erase(
      StoredHistory history, String condition, boolean force, LazySession run) {
    RunContext context = RunContext.on(history, run);
    Erase erasure = new Erase(history, context, condition);
    if (erasure.keys.rows() == 0) {
      run.listener()
          .warning(
              "no version of "
                  + history.name()
                  + " matches, so nothing was erased; values that never opened a version go with their key");
      return Outcome.none("no key matches", history.table().version());
    }
    Optional<String> excess = force ? Optional.empty() : erasure.excess();
    if (excess.isPresent()) {
      throw VarveException.data(
          "this would erase " + erasure.extent() + ", " + excess.get() + "; nothing was erased",
          "check the condition with SELECT, since an erasure cannot be undone; add FORCE if it is right");
    }
    Outcome outcome;
    try (HistoryTransaction transaction = HistoryTransaction.on(history, context)) {
      Ledger ledger = erasure.rewriteState(transaction);
      if (!Objects.equals(ledger.position(), history.ledger().position())) {
        transaction.forgetEarlierBound();
      }
      Erasures.record(transaction.delta(), history.table());
      outcome =
          transaction.publish(
              new Edit.Overwrite(erasure.others(history.versions().all())),
              ledger,
              Refresh.Strategy.FULL,
              "erased " + erasure.extent());
    }
    run.listener().note("erased " + erasure.extent() + " of " + history.name());
    erasure.nameSources();
    return outcome;
  }

  /** A condition on the key alone also finds keys that never made a version. */
  private Plan matching(Expr condition) {
    Versions versions = history.versions();
    UnionBuilder found = new UnionBuilder(schema.columns(schema.key()), context.session());
    found.add(
        versions.where(condition.and(schema.systemColumns().isVersion(versions.row()))), List.of());
    if (Exprs.refs(condition).stream()
        .allMatch(ref -> schema.key().contains(schema.columns().get(ref.index()).name()))) {
      Ledger ledger = history.ledger();
      List<String> files = new ArrayList<>(ledger.rejects());
      ledger.withdrawn().forEach(each -> files.addAll(each.rows()));
      ledger.events().forEach(events -> files.addAll(events.files()));
      ledger.snapshots().forEach(snapshot -> files.addAll(snapshot.hiddenObservations()));
      Plan state = context.state(files, schema.columns(schema.key())).conformTo(schema.columns());
      found.add(
          state.filter(
              condition.and(
                  Expr.any(
                      schema.key().stream().map(name -> state.ref(name).isNotNull()).toList()))),
          List.of());
    }
    return found.all();
  }

  private Plan others(Plan rows) {
    return rows.joinMatching(Plan.Join.Kind.ANTI, keys, schema.key());
  }

  /**
   * Writes every state file anew without the keys, and returns the ledger that names the new files.
   */
  private Ledger rewriteState(StateWriter writer) {
    Ledger old = history.ledger();
    BiFunction<List<String>, List<Column>, List<String>> rewrite =
        (files, columns) ->
            files.isEmpty() ? files : writer.write(others(context.state(files, columns)));
    NavigableMap<Time, Long> counts =
        KeyCounts.of(
            history.versions(),
            rows -> rows.joinMatching(Plan.Join.Kind.SEMI, keys, schema.key()),
            context.session());
    List<Snapshot> snapshots = new ArrayList<>();
    for (Snapshot snapshot : old.snapshots()) {
      Marks uncomparedValues = snapshot.uncomparedValues();
      List<String> kept = rewrite.apply(uncomparedValues.files(), schema.keyAndUncompared());
      snapshots.add(
          new Snapshot(
              snapshot.time(),
              snapshot.rows() - KeyCounts.keysAt(counts, snapshot.time()),
              snapshot.columns(),
              snapshot.parts(),
              new Marks(
                  kept, kept.isEmpty() ? 0 : uncomparedValues.rows(), uncomparedValues.complete()),
              rewrite.apply(snapshot.hiddenObservations(), ObservationColumns.columns(schema)),
              snapshot.hasRejectedKeys()));
    }
    ErasedValues values = new ErasedValues(history, context, keys);
    Ledger rewritten =
        old.withSnapshots(snapshots)
            .withWithdrawn(
                old.withdrawn().stream()
                    .map(
                        each ->
                            new Ledger.Withdrawn(
                                each.slot(),
                                each.fate(),
                                rewrite.apply(each.rows(), ObservationColumns.columns(schema))))
                    .toList())
            .withEvents(
                EventLog.of(context, schema, StoredObservations.of(history, context), writer)
                    .filter(run -> true, this::others)
                    .events())
            .withRejects(
                old.rejects().isEmpty()
                    ? List.of()
                    : writer.write(
                        values.withoutTheirs(
                            others(context.state(old.rejects(), RejectedRows.columns(schema))))))
            .withErased(
                Stream.concat(
                        old.erased().stream(),
                        writer.write(ErasedKeys.hashes(keys, schema)).stream())
                    .toList());
    return LedgerScrub.of(context, schema, values).applyTo(rewritten);
  }

  private void nameSources() {
    Definition definition = history.definition();
    Ledger ledger = history.ledger();
    List<String> sources = new ArrayList<>();
    definition.source().table().ifPresent(sources::add);
    Optional.ofNullable(definition.adopt()).ifPresent(adopt -> sources.add(adopt.table()));
    ledger
        .files()
        .filter(file -> Storage.exists(file.file()))
        .map(FileFingerprint::path)
        .distinct()
        .forEach(sources::add);

    if (!sources.isEmpty()) {
      context
          .listener()
          .warning(
              "the erased keys are not taken out of the sources: "
                  + (sources.size() > MOST_NAMED
                      ? Words.count(sources.size(), "file")
                          + " in "
                          + Words.some(definition.paths())
                      : String.join(", ", sources)));
    }
  }
}
