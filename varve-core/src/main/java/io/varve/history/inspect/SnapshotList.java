package io.varve.history.inspect;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.engine.run.LazySession;
import io.varve.files.FileFingerprint;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Standing;
import io.varve.history.state.PerValues;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Aggregation;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * SHOW SNAPSHOTS: each time observed, for each PER value, and those that were skipped or retracted.
 */
public final class SnapshotList {
  private record Line(
      Time time,
      List<@Nullable String> per,
      String status,
      @Nullable Long rows,
      List<FileFingerprint> files) {}

  private SnapshotList() {}

  public static List<Column> columns(StoredHistory history) {
    return List.of(
        new Column("as_of", history.schema().timeType()),
        new Column("per", Type.STRING),
        new Column("status", Type.STRING),
        new Column("row_count", Type.BIGINT),
        new Column("files", Type.STRING),
        new Column("checksums", Type.STRING));
  }

  public static List<Row> rows(StoredHistory history, LazySession run) {
    List<Line> lines = new ArrayList<>(snapshots(history.ledger()));
    lines.addAll(events(history, true, run));
    lines.addAll(events(history, false, run));
    lines.addAll(withdrawn(history.ledger(), lines));
    lines.sort(Comparator.comparing(Line::time).thenComparing(line -> PerValues.shown(line.per())));
    List<Column> columns = columns(history);
    return lines.stream()
        .map(
            line ->
                Row.of(
                    columns,
                    history.schema().literal(line.time()).value(),
                    line.per().isEmpty() ? null : PerValues.shown(line.per()),
                    line.status(),
                    line.rows(),
                    joined(line.files(), FileFingerprint::path),
                    joined(line.files(), FileFingerprint::checksum)))
        .toList();
  }

  private static List<Line> snapshots(Ledger ledger) {
    List<Line> lines = new ArrayList<>();
    for (Ledger.Snapshot snapshot : ledger.snapshots()) {
      for (Ledger.Part part : snapshot.parts()) {
        lines.add(
            new Line(
                snapshot.time(), part.per(), status(part.frozen()), part.rows(), part.files()));
      }
    }
    return lines;
  }

  /** Each skipped file, and each withdrawn slot that has neither such a file nor a later load. */
  private static List<Line> withdrawn(Ledger ledger, List<Line> loaded) {
    List<Line> files = new ArrayList<>();
    for (Passed passed : ledger.passed()) {
      if (passed.time() != null && passed.standing() == Standing.SKIPPED) {
        files.add(new Line(passed.time(), List.of(), "withdrawn", null, List.of(passed.file())));
      }
    }
    Set<Ledger.Slot> again =
        loaded.stream()
            .map(line -> new Ledger.Slot(line.time(), line.per()))
            .collect(Collectors.toSet());
    List<Line> lines = new ArrayList<>();
    for (Ledger.Slot slot : ledger.withdrawnSlots()) {
      if (!again.contains(slot)
          && files.stream().noneMatch(file -> file.time().equals(slot.time()))) {
        lines.add(new Line(slot.time(), slot.per(), "withdrawn", null, List.of()));
      }
    }
    lines.addAll(files);
    return lines;
  }

  private static List<Line> events(StoredHistory history, boolean frozen, LazySession run) {
    List<Events> runs =
        history.ledger().events().stream().filter(each -> each.frozen() == frozen).toList();
    if (runs.isEmpty()) {
      return List.of();
    }
    HistorySchema schema = history.schema();
    Plan counts =
        StoredObservations.of(history, RunContext.on(history, run))
            .events(runs)
            .groupBy(PerValues.names(schema), Aggregation.count("(rows)"));
    List<Line> lines = new ArrayList<>();
    for (Row group : run.session().query(counts).toList()) {
      Time time = HistorySchema.time(group.get(ObservationColumns.TIME));
      List<FileFingerprint> files =
          history.ledger().passed().stream()
              .filter(file -> file.standing() == Standing.LOADED && time.equals(file.time()))
              .map(Passed::file)
              .toList();
      lines.add(
          new Line(
              time,
              PerValues.texts(group, schema.per().size()),
              status(frozen),
              (Long) group.get("(rows)"),
              files));
    }
    return lines;
  }

  private static String status(boolean frozen) {
    return frozen ? "frozen" : "published";
  }

  private static @Nullable String joined(
      List<FileFingerprint> files, Function<FileFingerprint, String> part) {
    return files.isEmpty() ? null : files.stream().map(part).collect(joining(", "));
  }
}
