package io.varve.history.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.varve.Time;
import io.varve.files.FileFingerprint;
import io.varve.history.definition.LoadSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a history knows beyond its rows. It is stored as JSON in the table's state, so the names of
 * its components are part of the stored format. Every list of names is of state files.
 *
 * @param snapshots those admitted, in order of time
 * @param events those admitted, oldest batch first
 * @param passed the files that were seen and hold no admitted snapshot
 * @param position how far the source table has been read
 * @param withdrawn what was retracted or skipped, and the source may still have
 * @param rejects the rows that were set aside
 * @param erased the hashes of the keys that stay out
 * @param stages the rows that each stage had in the last run
 * @param tables the tables that Debezium's events have come from
 */
public record Ledger(
    List<Snapshot> snapshots,
    List<Events> events,
    List<Passed> passed,
    @Nullable SourcePosition position,
    List<Withdrawn> withdrawn,
    FreezeState freeze,
    List<String> rejects,
    List<String> erased,
    Stages stages,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> tables) {
  public static final Ledger EMPTY =
      new Ledger(
          List.of(),
          List.of(),
          List.of(),
          null,
          List.of(),
          FreezeState.NEVER,
          List.of(),
          List.of(),
          Stages.NONE,
          List.of());

  /**
   * The snapshot of one time.
   *
   * @param rows the number of keys that the history has then
   * @param columns the data columns that its files had, and the fields of their structs
   * @param hiddenObservations state files of the observations that the versions do not show
   * @param hasRejectedKeys whether some of those are rejected rows, whose keys stay as they were
   */
  public record Snapshot(
      Time time,
      long rows,
      List<String> columns,
      List<Part> parts,
      @JsonProperty("marks") Marks uncomparedValues,
      @JsonProperty("notes") List<String> hiddenObservations,
      @JsonProperty("spares") boolean hasRejectedKeys) {
    public Snapshot withParts(List<Part> others) {
      return new Snapshot(
          time, rows, columns, others, uncomparedValues, hiddenObservations, hasRejectedKeys);
    }

    public List<FileFingerprint> files() {
      List<FileFingerprint> known = parts instanceof PagedParts paged ? paged.files() : null;
      return known != null
          ? known
          : parts.stream().flatMap(part -> part.files().stream()).distinct().toList();
    }
  }

  /**
   * What one PER value delivered for a time. Without PER, a snapshot has one.
   *
   * @param rows as delivered
   * @param loading how its files were read
   */
  public record Part(
      List<@Nullable String> per,
      long rows,
      List<FileFingerprint> files,
      @Nullable LoadSettings loading,
      boolean frozen) {}

  /** One time of one PER value, whose columns are given as text. */
  public record Slot(Time time, List<@Nullable String> per) {}

  /**
   * A slot that was retracted or skipped.
   *
   * @param rows its observations, if a file may bring them again
   */
  public record Withdrawn(Slot slot, Fate fate, List<String> rows) {
    public static Withdrawn withoutRows(Slot slot) {
      return new Withdrawn(slot, Fate.UNTOUCHED, List.of());
    }

    /** What a source table has done with its rows since. */
    public enum Fate {
      UNTOUCHED,
      THINNED,
      DELIVERED
    }
  }

  /** A run of the event log: events that were admitted together, or have been merged since. */
  public record Events(List<String> files, long rows, Time first, Time last, boolean frozen) {
    public boolean covers(Time time) {
      return first.compareTo(time) <= 0 && time.compareTo(last) <= 0;
    }
  }

  /** A file that was seen, with what became of it. */
  public record Passed(@Nullable Time time, FileFingerprint file, Standing standing) {}

  public enum Standing {
    LOADED,
    SKIPPED,
    SUPERSEDED
  }

  /**
   * The values that columns which are not compared took at one time. A version shows only those it
   * opened with, and a late snapshot may split it anywhere.
   *
   * @param files state files of the key and those columns
   * @param complete whether they list every key, rather than those whose values changed within a
   *     version
   */
  public record Marks(List<String> files, long rows, boolean complete) {
    public static final Marks NONE = new Marks(List.of(), 0, false);
  }

  /**
   * Which part of the history can no longer change.
   *
   * @param frontiers the newest frozen snapshot of each PER value
   * @param adopted the last time in the adopted table
   * @param reopened the time from which the frontiers do not apply
   */
  public record FreezeState(
      boolean ever, List<Slot> frontiers, @Nullable Time adopted, @Nullable Time reopened) {
    static final FreezeState NEVER = new FreezeState(false, List.of(), null, null);

    /** Whether a time lies in the part of the history that ADOPT took over. */
    public boolean adopts(Time time) {
      return adopted != null && time.compareTo(adopted) <= 0;
    }
  }

  public record Stages(long window, long boundary, long transitions, long intervals) {
    public static final Stages NONE = new Stages(0, 0, 0, 0);
  }

  public Ledger withSnapshots(Collection<Snapshot> next) {
    return new Ledger(
        List.copyOf(next),
        events,
        passed,
        position,
        withdrawn,
        freeze,
        rejects,
        erased,
        stages,
        tables);
  }

  /** Takes the lists as they are, so that those in pages stay unread. */
  Ledger withLists(List<Snapshot> nextSnapshots, List<Passed> nextPassed) {
    return new Ledger(
        nextSnapshots,
        events,
        nextPassed,
        position,
        withdrawn,
        freeze,
        rejects,
        erased,
        stages,
        tables);
  }

  public Ledger withEvents(List<Events> next) {
    return new Ledger(
        snapshots, next, passed, position, withdrawn, freeze, rejects, erased, stages, tables);
  }

  public Ledger withPassed(Stream<Passed> next) {
    return new Ledger(
        snapshots,
        events,
        next.distinct().toList(),
        position,
        withdrawn,
        freeze,
        rejects,
        erased,
        stages,
        tables);
  }

  public Ledger withPosition(@Nullable SourcePosition next) {
    return new Ledger(
        snapshots, events, passed, next, withdrawn, freeze, rejects, erased, stages, tables);
  }

  public Ledger withWithdrawn(List<Withdrawn> next) {
    return new Ledger(
        snapshots, events, passed, position, next, freeze, rejects, erased, stages, tables);
  }

  public Ledger withFreeze(FreezeState next) {
    return new Ledger(
        snapshots, events, passed, position, withdrawn, next, rejects, erased, stages, tables);
  }

  public Ledger withRejects(List<String> next) {
    return new Ledger(
        snapshots, events, passed, position, withdrawn, freeze, next, erased, stages, tables);
  }

  public Ledger withErased(List<String> next) {
    return new Ledger(
        snapshots, events, passed, position, withdrawn, freeze, rejects, next, stages, tables);
  }

  public Ledger withStages(Stages next) {
    return new Ledger(
        snapshots, events, passed, position, withdrawn, freeze, rejects, erased, next, tables);
  }

  public Ledger withTables(List<String> next) {
    return new Ledger(
        snapshots, events, passed, position, withdrawn, freeze, rejects, erased, stages, next);
  }

  /** As if no snapshot had had these columns, so that later ones need not. */
  public Ledger withoutColumns(List<String> dropped) {
    Predicate<String> kept =
        name ->
            dropped.stream()
                .noneMatch(column -> name.equals(column) || name.startsWith(column + "."));
    return dropped.isEmpty()
        ? this
        : withSnapshots(
            snapshots.stream()
                .map(
                    each ->
                        new Snapshot(
                            each.time(),
                            each.rows(),
                            each.columns().stream().filter(kept).toList(),
                            each.parts(),
                            each.uncomparedValues(),
                            each.hiddenObservations(),
                            each.hasRejectedKeys()))
                .toList());
  }

  /** Adds files that were seen. */
  public Ledger passing(List<Passed> more) {
    return withPassed(Stream.concat(passed.stream(), more.stream()));
  }

  /** Adds withdrawn slots. Each takes the place of an earlier entry for the same slot. */
  public Ledger withdrawing(List<Withdrawn> more) {
    Map<Slot, Withdrawn> bySlot = new LinkedHashMap<>();
    Stream.concat(withdrawn.stream(), more.stream()).forEach(each -> bySlot.put(each.slot(), each));
    return withWithdrawn(List.copyOf(bySlot.values()));
  }

  public NavigableMap<Time, Snapshot> byTime() {
    NavigableMap<Time, Snapshot> byTime = new TreeMap<>();
    snapshots.forEach(snapshot -> byTime.put(snapshot.time(), snapshot));
    return byTime;
  }

  /** Every file that was seen, perhaps more than once. */
  public Stream<FileFingerprint> files() {
    return Stream.concat(
        snapshots.stream().flatMap(snapshot -> snapshot.files().stream()),
        passed.stream().map(Passed::file));
  }

  public List<Slot> withdrawnSlots() {
    return withdrawn.stream().map(Withdrawn::slot).toList();
  }

  /** Whether a snapshot of this time has been loaded, skipped or retracted. */
  public boolean knows(Time time) {
    return Stream.of(
            snapshots.stream().map(Snapshot::time),
            withdrawnSlots().stream().map(Slot::time),
            passed.stream().map(Passed::time))
        .anyMatch(times -> times.anyMatch(time::equals));
  }

  /** The latest time observed. */
  public Optional<Time> last() {
    return Stream.concat(
            snapshots.subList(Math.max(0, snapshots.size() - 1), snapshots.size()).stream()
                .map(Snapshot::time),
            events.stream().map(Events::last))
        .max(Comparator.naturalOrder());
  }

  /** How far the source has been read, as the upper bound of a batch. */
  public @Nullable String bound() {
    return position != null ? position.bound() : last().map(Time::toString).orElse(null);
  }

  List<String> stateFiles() {
    List<String> files = new ArrayList<>(rejects);
    files.addAll(erased);
    withdrawn.forEach(each -> files.addAll(each.rows()));
    events.forEach(each -> files.addAll(each.files()));
    for (Snapshot snapshot : snapshots) {
      files.addAll(snapshot.uncomparedValues().files());
      files.addAll(snapshot.hiddenObservations());
    }
    return files;
  }

  /**
   * The snapshots whose uncompared values are needed to rebuild the last of these. They reach back
   * to one that lists every key.
   */
  public static List<Snapshot> withUncomparedValues(NavigableMap<Time, Snapshot> snapshots) {
    List<Snapshot> chain = new ArrayList<>();
    for (Snapshot snapshot : snapshots.descendingMap().values()) {
      if (snapshot.uncomparedValues().rows() > 0) {
        chain.add(snapshot);
      }
      if (snapshot.uncomparedValues().complete()) {
        break;
      }
    }
    return chain;
  }
}
