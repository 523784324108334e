package io.varve.history;

import io.varve.Column;
import io.varve.Refresh.Strategy;
import io.varve.RefreshOption;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import io.varve.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One run of a history, from finding what is new to the one commit that has it all. */
public final class HistoryRun {
  private final Catalog catalog;
  private final Pins pins;
  private final Request request;
  private final Optional<StoredHistory> stored;
  private final Batch.Started batch;
  private final Definition definition;
  private final Work work;

  /** What the history has that this run builds on. It is empty if all is read again. */
  private final Optional<StoredHistory> kept;

  public HistoryRun(String name, Catalog catalog, Pins pins, Request request, Run run) {
    this.catalog = catalog;
    this.pins = pins;
    this.request = request;
    DeltaTable table = catalog.table(name);
    stored = table.latest().map(version -> StoredHistory.of(name, version));
    batch = Batch.after(stored.map(StoredHistory::table));
    Admission admission = request.admission();
    definition = request.amendment().applyTo(stored, admission.lasting(), pins);
    if (stored.isEmpty()
        && (definition.key().isEmpty()
            || (definition.table() == null && admission.paths().isEmpty()))) {
      throw VarveException.usage(
          "there is no history " + name + " yet, so it needs files and a key",
          "varve track " + name + " PATH --key COLUMNS");
    }
    DefinitionRules.check(name, definition, admission);
    kept =
        stored.filter(history -> !new Redefinition(history, definition, pins, run).startsAfresh());
    work =
        Work.of(
            name,
            table,
            definition,
            kept.filter(unused -> request.amendment().whole())
                .map(admission::unsettledIn)
                .orElse(admission),
            kept,
            run);
  }

  /**
   * Admits what is new.
   *
   * @param requireReadersFit refuses columns that would break what reads the history
   */
  public Outcome execute(Consumer<List<Column>> requireReadersFit) {
    Feed feed = Feed.of(work, pins, request);
    work.problems().throwIfUsage();
    if (kept.isPresent()
        && feed.waiting().isEmpty()
        && !changesSettings(kept.get())
        && !request.has(RefreshOption.FULL)
        && !restores()) {
      new Guards(work).checkTimes(Set.of());
      work.problems().throwIfAny();
      return Outcome.none(nothingNew(), kept.get().table().version());
    }
    stored.ifPresent(StoredHistory::requireUntouched);
    if (definition.loading().given().rejectsBadRows()) {
      Rejects.requireRoom(work.name(), catalog);
    }
    List<Offer> offers = feed.offers();
    Optional<Adoption> adoption =
        Optional.ofNullable(definition.adopt())
            .filter(unused -> kept.isEmpty())
            .map(adopt -> new Adoption(work, adopt, pins, offers));
    Shape shape =
        Shapes.of(
            work,
            kept.map(StoredHistory::shape).or(() -> adoption.map(Adoption::shape)),
            offers,
            feed.timeType());
    if (stored.filter(history -> !shape.merelyExtends(history.shape())).isPresent()) {
      requireReadersFit.accept(shape.columns());
    }
    try (Publication publication =
        new Publication(work, shape, stored, batch, request.has(RefreshOption.DRY_RUN))) {
      request.amendment().tableProperties().forEach(publication.transaction()::setProperty);
      return load(
          feed,
          shape,
          new Intake(work, shape, definition.loading(), offers),
          adoption,
          publication);
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.DATA && e.getCause() != null) {
        feed.explainFailure();
      }
      throw e;
    }
  }

  private boolean changesSettings(StoredHistory history) {
    return !definition.equals(history.definition())
        || request.amendment().changesPropertiesOf(history);
  }

  /** Whether a time that was passed over is accepted after all. */
  private boolean restores() {
    return work.ledger().withdrawnSlots().stream()
        .anyMatch(slot -> work.admission().accepted().contains(slot.time()));
  }

  private Outcome load(
      Feed feed, Shape shape, Intake intake, Optional<Adoption> adoption, Publication publication) {
    Optional<String> whyFull = whyFull(shape);
    Optional<Plan> adopted = adoption.map(found -> found.start(shape));
    Versions versions =
        kept.map(StoredHistory::versions)
            .orElseGet(() -> Versions.of(shape, adopted.orElse(Plan.empty(shape.columns()))));
    Past past = new Past(work, versions, shape);
    Window window = feed.read(shape, intake, past, publication);
    work.problems().throwIfUsage();
    Edit edit;
    long admitted;
    if (window instanceof Window.Events events) {
      Replay replay = new Replay(work, shape, past, publication);
      adopted.ifPresent(rows -> replay.log().append(Adoption.events(rows, shape), true));
      List<Ledger.Slot> replaced =
          events.replaced().stream().flatMap(time -> replay.slots(time).stream()).toList();
      edit = replay.admit(events.rows(), replaced, events.source(), whyFull.isPresent());
      admitted = replay.admitted();
    } else {
      Timeline timeline = new Timeline(work, shape, past, publication);
      edit = timeline.admit(((Window.Snapshots) window).byTime(), whyFull.isPresent());
      admitted = timeline.admitted();
    }
    feed.finish(shape);
    work.problems().throwIfAny();
    intake.finish(past);
    if (!shape.merelyExtends(versions.shape())) {
      new WithdrawnRows(work, shape, past).restate(publication);
    }
    Rejects.keep(work, versions.shape(), shape, intake.rejects(), publication);
    return conclude(edit, admitted, whyFull, publication);
  }

  /** Commits, unless the run has changed nothing. */
  private Outcome conclude(
      Edit edit, long admitted, Optional<String> whyFull, Publication publication) {
    String news = admitted == 0 ? nothingNew() : Words.count(admitted, noun());
    boolean advanced =
        !(edit instanceof Edit.None)
            || !Objects.equals(work.draft().position, work.ledger().position());
    if (kept.isPresent()
        && whyFull.isEmpty()
        && !advanced
        && !changesSettings(kept.get())
        && work.draft().saysTheSameAs(work.ledger())) {
      return Outcome.none(news, kept.get().table().version());
    }
    return publication.publish(
        edit,
        whyFull.isPresent() ? Strategy.FULL : advanced ? Strategy.INCREMENTAL : Strategy.NONE,
        whyFull.map(why -> why + ", " + news).orElse(news));
  }

  private String noun() {
    return switch (definition.kind()) {
      case SNAPSHOTS -> "snapshot";
      case EVENTS -> "event";
      case COMMITS -> "commit";
    };
  }

  private String nothingNew() {
    return "no new " + noun();
  }

  private Optional<String> whyFull(Shape shape) {
    if (kept.isEmpty()) {
      return Optional.of(stored.isEmpty() ? "first load" : "read again for its new definition");
    } else if (!shape.output().equals(kept.get().shape().output())) {
      return Optional.of("rewritten with other columns of its own");
    } else if (!shape.merelyExtends(kept.get().shape())) {
      return Optional.of("restated for a change of type or of what is compared");
    }
    if (definition.keepsPrecedence()
        && PrecedenceOrder.differs(kept.get().definition(), definition)) {
      return Optional.of("restated for another order of its precedence");
    }
    return request.has(RefreshOption.FULL) ? Optional.of("rebuilt on request") : Optional.empty();
  }
}
