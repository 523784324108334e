package io.varve.history.merge;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.files.FileFingerprint;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.DeliveryComparison;
import io.varve.history.validate.Guards;
import io.varve.plan.Aggregation;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines what arrives for a time with what is loaded. Files replace the rows of their PER value,
 * and a table's rows are added to them.
 */
record SnapshotAssembler(
    RunContext context, HistorySchema schema, StoredObservations past, Guards guards) {
  MergedSnapshot without(Snapshot loaded, List<Part> withdrawn) {
    List<Part> left = loaded.parts().stream().filter(part -> !withdrawn.contains(part)).toList();
    CountedRows rows = left.isEmpty() ? nothing() : except(past.observed(loaded), withdrawn);
    return new MergedSnapshot(
        loaded.time(),
        "the snapshot of " + loaded.time(),
        rows,
        loaded.columns(),
        List.of(),
        left,
        withdrawn,
        List.of());
  }

  /**
   * Combines an arrival's rows with the loaded ones, unless they have problems.
   *
   * @param groups the rows of {@link #groups}, if they are known already
   */
  Checked<MergedSnapshot> with(
      @Nullable Snapshot loaded,
      Arrival.Delivered arrival,
      CountedRows rows,
      Optional<List<Row>> groups) {
    List<Part> found = parts(rows, arrival, groups);
    return Checked.of(
            found,
            found.isEmpty() && rows.count() == 0 ? guards.refuseEmpty(arrival) : Problems.NONE)
        .flatMap(
            parts ->
                loaded == null
                    ? Checked.of(
                        new MergedSnapshot(
                            arrival.time(),
                            arrival.source(),
                            rows,
                            arrival.allColumns(),
                            arrival.lacking(),
                            parts,
                            parts,
                            parts))
                    : merge(loaded, arrival, rows, parts));
  }

  private Checked<MergedSnapshot> merge(
      Snapshot loaded, Arrival.Delivered arrival, CountedRows arrived, List<Part> parts) {
    Map<List<@Nullable String>, Part> all = new LinkedHashMap<>();
    loaded.parts().forEach(part -> all.put(part.per(), part));
    List<Part> again = parts.stream().filter(part -> all.containsKey(part.per())).toList();
    List<Part> first = parts.stream().filter(part -> !all.containsKey(part.per())).toList();
    List<Part> altered = parts;
    List<Part> judged = first;
    CountedRows old = past.observed(loaded);
    CountedRows rows = arrived;
    if (arrival.files().isEmpty()) {
      // A frozen part stays so, since the source may have lost its earlier rows.
      parts.forEach(
          part ->
              all.merge(
                  part.per(),
                  part,
                  (a, b) ->
                      new Part(a.per(), a.rows() + b.rows(), a.files(), a.loading(), a.frozen())));
    } else {
      Map<String, String> checksums = new HashMap<>();
      arrival.files().forEach(file -> checksums.put(file.path(), file.checksum()));
      List<Part> gone =
          loaded.parts().stream().filter(part -> isDropped(part, parts, checksums)).toList();
      List<Part> replaced = Stream.concat(again.stream(), gone.stream()).toList();
      Checked<Long> differing =
          replaced.isEmpty() ? Checked.of(0L) : differing(old, arrived, replaced, arrival.source());
      List<FileFingerprint> superseded =
          again.stream()
              .flatMap(part -> requireNonNull(all.get(part.per())).files().stream())
              .toList();
      if (differing.value().isEmpty() || (differing.get() > 0 && !context.runOptions().replace())) {
        arrived.release(context.session());
        return differing.flatMap(
            keys -> Checked.refused(guards.refuseReplacing(arrival, superseded, keys)));
      } else if (differing.get() == 0) {
        rows = except(arrived, again);
        altered = first;
        parts.forEach(
            part ->
                all.merge(
                    part.per(),
                    part,
                    (a, b) -> new Part(b.per(), b.rows(), b.files(), b.loading(), a.frozen())));
      } else {
        old = except(old, replaced);
        altered = Stream.concat(parts.stream(), gone.stream()).toList();
        judged = parts;
        gone.forEach(part -> all.remove(part.per()));
        parts.forEach(part -> all.put(part.per(), part));
      }
    }
    List<String> columns =
        schema.per().isEmpty()
            ? arrival.allColumns()
            : Stream.concat(loaded.columns().stream(), arrival.allColumns().stream())
                .distinct()
                .toList();
    return Checked.of(
        new MergedSnapshot(
            loaded.time(),
            arrival.source(),
            CountedRows.union(List.of(old, rows)),
            columns,
            arrival.lacking(),
            List.copyOf(all.values()),
            altered,
            judged));
  }

  /** Whether a part came in files that have been corrected in place, and no longer have it. */
  private static boolean isDropped(Part loaded, List<Part> parts, Map<String, String> checksums) {
    return !loaded.files().isEmpty()
        && !parts.isEmpty()
        && parts.stream().noneMatch(part -> part.per().equals(loaded.per()))
        && loaded.files().stream()
            .allMatch(
                old -> !checksums.getOrDefault(old.path(), old.checksum()).equals(old.checksum()));
  }

  /** Counts the rows of each PER value, file and time. */
  static Plan groups(Plan rows, HistorySchema schema, Aggregation... more) {
    List<String> groups =
        Positions.concat(schema.per(), List.of(ObservationColumns.FILE, ObservationColumns.TIME));
    return rows.groupBy(
            groups,
            Stream.concat(Stream.of(Aggregation.count("(rows)")), Stream.of(more))
                .toArray(Aggregation[]::new))
        .sortBy(groups);
  }

  private List<Part> parts(
      CountedRows rows, Arrival.Delivered arrival, Optional<List<Row>> groups) {
    LoadSettings loading = arrival.files().isEmpty() ? null : context.definition().loading();
    Plan delivered =
        rows.rows()
            .filter(
                Kind.REJECTED
                    .of(rows.rows().scope())
                    .or(Kind.SWALLOWED.of(rows.rows().scope()))
                    .not());
    if (schema.per().isEmpty()) {
      long count = rows.mixed() ? context.session().count(delivered) : rows.count();
      return List.of(new Part(List.of(), count, arrival.files(), loading, false));
    }

    Map<String, FileFingerprint> byPath = new HashMap<>();
    arrival.files().forEach(file -> byPath.put(file.path(), file));
    Map<List<@Nullable String>, List<Row>> byValue = new LinkedHashMap<>();
    for (Row group :
        groups.orElseGet(() -> context.session().query(groups(delivered, schema)).toList())) {
      byValue
          .computeIfAbsent(PerValues.texts(group, schema.per().size()), unused -> new ArrayList<>())
          .add(group);
    }
    List<Part> parts = new ArrayList<>();
    byValue.forEach(
        (per, its) ->
            parts.add(
                new Part(
                    per,
                    its.stream()
                        .mapToLong(group -> (Long) requireNonNull(group.get("(rows)")))
                        .sum(),
                    its.stream()
                        .flatMap(
                            group ->
                                Stream.ofNullable(
                                    byPath.get((String) group.get(ObservationColumns.FILE))))
                        .toList(),
                    loading,
                    false)));
    return parts;
  }

  /**
   * Counts the keys in which two deliveries of some parts differ. It refuses a delivery that has
   * conflicts.
   */
  private Checked<Long> differing(
      CountedRows old, CountedRows arrived, List<Part> parts, String source) {
    DeliveryComparison comparison =
        new DeliveryComparison(context, schema, context.definition().loading());
    return comparison
        .keysThatDiffer(old, arrived, parts, source)
        .map(
            keys -> {
              context.session().release(keys);
              return keys.rows();
            });
  }

  private CountedRows except(CountedRows rows, List<Part> parts) {
    Plan left = PerValues.ofParts(Plan.Join.Kind.ANTI, rows.rows(), parts, schema);
    return schema.per().isEmpty() && !parts.isEmpty()
        ? new CountedRows(left, 0, rows.held(), false)
        : new CountedRows(left, context.session().count(left), rows.held(), rows.mixed());
  }

  private CountedRows nothing() {
    return CountedRows.of(Plan.empty(ObservationColumns.located(schema)), 0);
  }
}
