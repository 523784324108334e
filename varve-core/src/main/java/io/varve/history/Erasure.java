package io.varve.history;

import io.varve.Column;
import io.varve.Refresh;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.engine.Run;
import io.varve.engine.UnionBuilder;
import io.varve.files.Delivery;
import io.varve.files.GivenOptions;
import io.varve.history.Ledger.Marks;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.sql.query.RowCondition;
import io.varve.storage.Storage;
import io.varve.table.Erasures;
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
public final class Erasure {

  private static final int MOST_NAMED = 20;

  private final StoredHistory history;
  private final Work work;
  private final Shape shape;
  private final Plan.Held keys;
  private final long versions;

  private Erasure(StoredHistory history, Work work, String condition) {
    this.history = history;
    this.work = work;
    shape = history.shape();
    keys =
        work.session()
            .hold(
                matching(RowCondition.compile(condition, history.name(), shape.columns()))
                    .groupBy(shape.key()));
    versions =
        work.session().count(allVersions().joinMatching(Plan.Join.Kind.SEMI, keys, shape.key()));
  }

  private Plan allVersions() {
    return history.versions().where(shape.output().isVersion(history.versions().row()));
  }

  private String extent() {
    return Words.count(keys.rows(), "key") + " and " + Words.count(versions, "version");
  }

  /** Says why the erasure needs FORCE, if it does. */
  private Optional<String> excess() {
    long all =
        keys.rows() < GivenOptions.FEWEST_REFUSED
            ? 0
            : work.session().count(allVersions().groupBy(shape.key()));
    return GivenOptions.exceeds(
            keys.rows(), work.definition().loading().given().maxDeleteShare(), all)
        ? Optional.of("of the " + Words.count(all, "key") + " that " + history.name() + " has")
        : Optional.empty();
  }

  /** Describes what an erasure would do, without doing it. */
  public static String preview(StoredHistory history, String condition, boolean force, Run run) {
    Erasure erasure = new Erasure(history, Work.on(history, run), condition);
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
  public static Outcome erase(StoredHistory history, String condition, boolean force, Run run) {
    Work work = Work.on(history, run);
    Erasure erasure = new Erasure(history, work, condition);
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
    try (Publication publication = Publication.on(history, work)) {
      Ledger ledger = erasure.rewriteState(publication);
      if (!Objects.equals(ledger.position(), history.ledger().position())) {
        publication.forgetEarlierBound();
      }
      Erasures.record(publication.transaction(), history.table());
      outcome =
          publication.publish(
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
    UnionBuilder found = new UnionBuilder(shape.columns(shape.key()), work.session());
    found.add(versions.where(condition.and(shape.output().isVersion(versions.row()))), List.of());
    if (Exprs.refs(condition).stream()
        .allMatch(ref -> shape.key().contains(shape.columns().get(ref.index()).name()))) {
      Ledger ledger = history.ledger();
      List<String> files = new ArrayList<>(ledger.rejects());
      ledger.withdrawn().forEach(each -> files.addAll(each.rows()));
      ledger.events().forEach(events -> files.addAll(events.files()));
      ledger.snapshots().forEach(snapshot -> files.addAll(snapshot.notes()));
      Plan state = work.state(files, shape.columns(shape.key())).conformTo(shape.columns());
      found.add(
          state.filter(
              condition.and(
                  Expr.any(
                      shape.key().stream().map(name -> state.ref(name).isNotNull()).toList()))),
          List.of());
    }
    return found.all();
  }

  private Plan others(Plan rows) {
    return rows.joinMatching(Plan.Join.Kind.ANTI, keys, shape.key());
  }

  /**
   * Writes every state file anew without the keys, and returns the ledger that names the new files.
   */
  private Ledger rewriteState(StateWriter writer) {
    Ledger old = history.ledger();
    BiFunction<List<String>, List<Column>, List<String>> rewrite =
        (files, columns) ->
            files.isEmpty() ? files : writer.write(others(work.state(files, columns)));
    NavigableMap<Time, Long> counts =
        Growth.of(
            history.versions(),
            rows -> rows.joinMatching(Plan.Join.Kind.SEMI, keys, shape.key()),
            work.session());
    List<Snapshot> snapshots = new ArrayList<>();
    for (Snapshot snapshot : old.snapshots()) {
      Marks marks = snapshot.marks();
      List<String> marked = rewrite.apply(marks.files(), shape.marked());
      snapshots.add(
          new Snapshot(
              snapshot.time(),
              snapshot.rows() - Growth.keysAt(counts, snapshot.time()),
              snapshot.columns(),
              snapshot.parts(),
              new Marks(marked, marked.isEmpty() ? 0 : marks.rows(), marks.complete()),
              rewrite.apply(snapshot.notes(), Observed.columns(shape)),
              snapshot.spares()));
    }
    ErasedValues values = new ErasedValues(history, work, keys);
    Ledger rewritten =
        old.withSnapshots(snapshots)
            .withWithdrawn(
                old.withdrawn().stream()
                    .map(
                        each ->
                            new Ledger.Withdrawn(
                                each.slot(),
                                each.fate(),
                                rewrite.apply(each.rows(), Observed.columns(shape))))
                    .toList())
            .withEvents(
                EventLog.of(work, shape, Past.of(history, work), writer)
                    .filter(run -> true, this::others)
                    .events())
            .withRejects(
                old.rejects().isEmpty()
                    ? List.of()
                    : writer.write(
                        values.withoutTheirs(
                            others(work.state(old.rejects(), Rejects.columns(shape))))))
            .withErased(
                Stream.concat(
                        old.erased().stream(),
                        writer.write(ErasedKeys.hashes(keys, shape)).stream())
                    .toList());
    return LedgerScrub.of(work, shape, values).applyTo(rewritten);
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
        .map(Delivery::path)
        .distinct()
        .forEach(sources::add);

    if (!sources.isEmpty()) {
      work.listener()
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
