package io.varve.history;

import io.varve.Time;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.history.Ledger.Events;
import io.varve.history.Ledger.Slot;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Changes a history of events. For the keys that come or go, the events from the earliest such time
 * on are put behind the version that was valid just before it, squashed, and mapped into intervals.
 */
final class Replay {
  private final Work work;
  private final Shape shape;
  private final Past past;
  private final EventLog log;
  private final Session session;
  private long admitted;

  Replay(Work work, Shape shape, Past past, Publication publication) {
    this.work = work;
    this.shape = shape;
    this.past = past;
    session = work.session();
    log = new EventLog(work, shape, publication);
    if (!shape.merelyExtends(past.versions().shape())) {
      log.replace(run -> true, run -> past.events(List.of(run)));
    }
  }

  EventLog log() {
    return log;
  }

  /** How many events were new. */
  long admitted() {
    return admitted;
  }

  /** The PER values that have events at a time. */
  List<Slot> slots(Time time) {
    Plan rows = log.rows(run -> covers(run, time));
    Expr at = new Expr.Literal(time.instant(), Type.TIMESTAMP);
    return Slots.of(
        rows.filter(rows.ref(Observed.TIME).castTo(Type.TIMESTAMP).equalTo(at)), shape, session);
  }

  private static boolean covers(Events run, Time time) {
    return run.first().compareTo(time) <= 0 && time.compareTo(run.last()) <= 0;
  }

  /**
   * Takes events into the draft, and says what becomes of the rows.
   *
   * @param withdrawn whose events give way
   */
  Edit admit(Plan arrived, List<Slot> withdrawn, String source, boolean restate) {
    Plan.Held incoming = session.hold(Observed.real(arrived));
    Predicate<Events> affected =
        run -> withdrawn.stream().anyMatch(slot -> covers(run, slot.time()));
    List<String> place = shape.keyAnd(Observed.TIME);
    Plan moving =
        Plan.union(
            List.of(
                incoming.select(place),
                Slots.in(Plan.Join.Kind.SEMI, log.rows(affected), withdrawn, shape).select(place)));
    Optional<Time> first =
        Optional.ofNullable(
                session
                    .only(
                        moving.groupBy(
                            List.of(),
                            Aggregation.of(
                                "(first)", Aggregation.Kind.MIN, moving.ref(Observed.TIME))))
                    .get(0))
            .map(Shape::time);
    if (first.isEmpty() && !restate) {
      return new Edit.None();
    }
    Plan.Held known =
        session.hold(
            restate ? log.rows(run -> true) : since(first.orElseThrow(), moving, run -> true));
    Plan staying = Slots.in(Plan.Join.Kind.ANTI, known, withdrawn, shape);
    Plan.Held fresh = known.rows() == 0 ? incoming : session.hold(unknown(incoming, staying));
    Optional<Plan> standing =
        standing(Plan.union(List.of(located(fresh), located(staying))), work, source);
    if (standing.isEmpty()
        || (first.isPresent()
            && !keepsFrozen(known, standing.get(), first.get(), moving, source))) {
      return new Edit.None();
    }
    Plan.Held distinct = session.hold(Observed.distinct(fresh.select(Observed.names(shape))));
    admitted = distinct.rows();
    if (admitted == 0 && withdrawn.isEmpty() && !restate) {
      return new Edit.None();
    }
    Plan touched =
        restate
            ? Plan.empty(shape.columns())
            : session.hold(
                past.versions()
                    .reaching(first.orElseThrow())
                    .conformTo(shape.columns())
                    .joinMatching(Plan.Join.Kind.SEMI, moving, shape.key()));
    Plan boundary =
        restate
            ? touched
            : touched.filter(
                touched.ref(shape.output().from()).lessThan(shape.literal(first.orElseThrow())));
    Plan.Held points = session.hold(Squash.points(boundary, standing.get(), shape));
    work.draft().stages =
        new Ledger.Stages(incoming.rows(), restate ? 0 : session.count(boundary), points.rows(), 0);
    log.filter(affected, rows -> Slots.in(Plan.Join.Kind.ANTI, rows, withdrawn, shape));
    log.append(distinct, false);
    Plan versions = new Intervals(shape).versions(points);
    return restate
        ? new Edit.Overwrite(versions)
        : new Edit.Change(Weighted.of(versions).minus(Weighted.of(touched)), false);
  }

  private Plan since(Time time, Plan keys, Predicate<Events> wanted) {
    Plan rows = log.rows(wanted.and(run -> run.last().compareTo(time) >= 0));
    return rows.filter(shape.literal(time).atMost(rows.ref(Observed.TIME)))
        .joinMatching(Plan.Join.Kind.SEMI, keys, shape.key());
  }

  /** An event sent again changes nothing, and nor does one that an adopted version stands for. */
  private Plan unknown(Plan incoming, Plan known) {
    Plan adopted = known.filter(known.ref(EventLog.ADOPTED).isNotNull());
    return Observed.sameAs(
        Plan.Join.Kind.ANTI,
        Observed.sameAs(Plan.Join.Kind.ANTI, incoming, known, Observed.names(shape)),
        adopted,
        said());
  }

  private List<String> said() {
    return shape.dataAnd(Observed.TIME, Observed.KIND);
  }

  private Plan located(Plan events) {
    return events.conformTo(
        Stream.concat(EventLog.columns(shape).stream(), Observed.located(shape).stream())
            .distinct()
            .toList());
  }

  /** The one event that counts for each key and time; nothing if there are conflicts. */
  private Optional<Plan> standing(Plan events, Work reportTo, String source) {
    return new Duplicates(reportTo, shape, work.definition().loading())
        .resolve(Population.of(events, 0), source)
        .map(resolved -> resolved.winners().rows());
  }

  private boolean keepsFrozen(Plan known, Plan standing, Time first, Plan keys, String source) {
    if (work.draft().events.stream()
        .noneMatch(run -> run.frozen() && run.last().compareTo(first) >= 0)) {
      return true;
    }
    Plan before = standing(located(known), work.quietly(), source).orElse(known);
    Plan altered =
        Weighted.of(standing.select(said()))
            .minus(Weighted.of(before.select(said())))
            .consolidate()
            .plan();
    return new Frontiers(work, shape)
        .admitsEvents(altered, since(first, keys, Events::frozen), source);
  }
}
