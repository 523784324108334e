package io.varve.history;

import io.varve.Column;
import io.varve.Refresh;
import io.varve.Time;
import io.varve.Type;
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

/**
 * ERASE: takes keys out of the rows and of all state, which are written anew so that no file that
 * the history still names has their values. Only a hash of each key stays, to keep it out.
 */
public final class Erasure {
  private static final Column HASH = new Column("(key hash)", Type.STRING);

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

  /** Why it needs FORCE, if it does. */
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

  /** What it would do, in words. */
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

  /** These rows, less those of erased keys. */
  static Plan without(Plan rows, Shape shape, Work work) {
    return work.ledger().erased().isEmpty() ? rows : join(Plan.Join.Kind.ANTI, rows, shape, work);
  }

  static Plan among(Plan rows, Shape shape, Work work) {
    return join(Plan.Join.Kind.SEMI, rows, shape, work);
  }

  private static Plan join(Plan.Join.Kind kind, Plan rows, Shape shape, Work work) {
    return rows.join(
        kind,
        work.state(work.ledger().erased(), List.of(HASH)),
        (row, erased) -> Shape.hash(row.named(shape.key())).equalTo(erased.ref(HASH.name())));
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
      erasure.rewriteState(publication);
      Erasures.record(publication.transaction(), history.table());
      outcome =
          publication.publish(
              new Edit.Overwrite(erasure.others(history.versions().all())),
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

  private void rewriteState(Publication publication) {
    Draft draft = work.draft();
    BiFunction<List<String>, List<Column>, List<String>> rewrite =
        (files, columns) ->
            files.isEmpty() ? files : publication.keep(others(work.state(files, columns)));

    NavigableMap<Time, Long> counts =
        Growth.of(
            history.versions(),
            rows -> rows.joinMatching(Plan.Join.Kind.SEMI, keys, shape.key()),
            work.session());
    draft.snapshots.replaceAll(
        (time, old) -> {
          Marks marks = old.marks();
          List<String> marked = rewrite.apply(marks.files(), shape.marked());
          return new Snapshot(
              time,
              old.rows() - Growth.keysAt(counts, time),
              old.columns(),
              old.parts(),
              new Marks(marked, marked.isEmpty() ? 0 : marks.rows(), marks.complete()),
              rewrite.apply(old.notes(), Observed.columns(shape)),
              old.spares());
        });
    draft.withdrawn.replaceAll(
        (slot, old) ->
            new Ledger.Withdrawn(
                slot, old.fate(), rewrite.apply(old.rows(), Observed.columns(shape))));
    new EventLog(work, shape, publication).filter(run -> true, this::others);
    ErasedValues values = new ErasedValues(history, work, keys);
    List<String> rejects =
        draft.rejects.isEmpty()
            ? List.of()
            : publication.keep(
                values.withoutTheirs(
                    others(work.state(List.copyOf(draft.rejects), Rejects.columns(shape)))));
    LedgerScrub.of(work, shape, values).apply();
    if (!Objects.equals(draft.position, history.ledger().position())) {
      publication.forgetEarlierBound();
    }
    draft.rejects.clear();
    draft.rejects.addAll(rejects);
    draft.erased.addAll(
        publication.keep(
            keys.project(List.of(Shape.hash(keys.scope().named(shape.key())).as(HASH.name())))));
  }

  private void nameSources() {
    Definition definition = history.definition();
    Ledger ledger = history.ledger();
    List<String> sources = new ArrayList<>();
    Optional.ofNullable(definition.table()).ifPresent(sources::add);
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
