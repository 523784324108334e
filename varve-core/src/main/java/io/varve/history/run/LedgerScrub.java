package io.varve.history.run;

import io.varve.files.FileFingerprint;
import io.varve.files.options.ReadOptions;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.FreezeState;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Standing;
import io.varve.history.state.PerValues;
import io.varve.history.state.SourcePosition;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Removes from a ledger what could identify erased keys: the PER values that no other key has, and
 * the paths of files that held nothing else.
 */
public record LedgerScrub(
    RunContext context, Set<List<@Nullable String>> perValues, Predicate<FileFingerprint> hidden) {
  /**
   * The scrubber for the ledger after a load. Observations of erased keys are the only ones without
   * a key.
   */
  public static LedgerScrub ofLoad(
      RunContext context, HistorySchema schema, StoredObservations past, Plan observed) {
    Plan erased = ObservationColumns.Kind.ERASED.among(observed);
    Plan others = observed.filter(ObservationColumns.Kind.ERASED.of(observed.scope()).not());
    List<String> file = List.of(ObservationColumns.FILE);
    Set<@Nullable String> paths = new HashSet<>();
    context
        .session()
        .query(erased.groupBy(file).joinMatching(Plan.Join.Kind.ANTI, others, file))
        .toList()
        .forEach(row -> paths.add(row.text(0)));
    List<String> per = schema.per();
    Set<List<@Nullable String>> values = new HashSet<>();
    if (!per.isEmpty()) {
      Plan stored =
          context
              .before()
              .map(
                  history ->
                      past.fit(
                          new ErasedValues(
                                  history, context, Plan.empty(schema.columns(schema.key())))
                              .rows(true)
                              .groupBy(per),
                          schema.columns(per)))
              .orElseThrow();
      context
          .session()
          .query(
              erased
                  .groupBy(per)
                  .joinMatching(Plan.Join.Kind.ANTI, others, per)
                  .joinMatching(Plan.Join.Kind.ANTI, stored, per))
          .toList()
          .forEach(row -> values.add(PerValues.texts(row, per.size())));
    }
    return new LedgerScrub(
        context,
        values,
        delivery ->
            paths.contains(delivery.path())
                && (!per.isEmpty() || !delivery.folderColumns().isEmpty()));
  }

  /** The scrubber for the ledger after ERASE. */
  public static LedgerScrub of(RunContext context, HistorySchema schema, ErasedValues erased) {
    Set<List<@Nullable String>> per = erased.texts(schema.per());
    ReadOptions options = context.definition().loading().readOptions();
    Map<String, Set<List<@Nullable String>>> byColumn = new HashMap<>();
    Set<FileFingerprint> theirs = new HashSet<>();
    List<Part> parts =
        context.ledger().snapshots().stream()
            .flatMap(snapshot -> snapshot.parts().stream())
            .toList();
    parts.stream()
        .filter(part -> per.contains(part.per()))
        .forEach(part -> theirs.addAll(part.files()));
    parts.stream()
        .filter(part -> !per.contains(part.per()))
        .forEach(part -> part.files().forEach(theirs::remove));
    context
        .ledger()
        .files()
        .forEach(
            file ->
                file.folderColumns()
                    .forEach(
                        (key, text) ->
                            options
                                .columnOf(key)
                                .filter(schema.dataNames()::contains)
                                .filter(
                                    column ->
                                        byColumn
                                            .computeIfAbsent(
                                                column, unused -> erased.texts(List.of(column)))
                                            .contains(Collections.singletonList(text)))
                                .ifPresent(unused -> theirs.add(file))));
    return new LedgerScrub(context, per, theirs::contains);
  }

  public Ledger applyTo(Ledger ledger) {
    Set<String> followed = Set.copyOf(context.definition().paths());
    UnaryOperator<FileFingerprint> hide =
        file -> hidden.test(file) && !followed.contains(file.path()) ? file.unnamed() : file;
    List<Passed> passed = new ArrayList<>(ledger.passed());
    List<Ledger.Snapshot> snapshots = new ArrayList<>();
    for (Ledger.Snapshot snapshot : ledger.snapshots()) {
      List<Part> parts = new ArrayList<>();
      for (Part part : snapshot.parts()) {
        if (perValues.contains(part.per())) {
          part.files()
              .forEach(file -> passed.add(new Passed(snapshot.time(), file, Standing.SUPERSEDED)));
        } else {
          parts.add(
              new Part(
                  part.per(),
                  part.rows(),
                  part.files().stream().map(hide).toList(),
                  part.loading(),
                  part.frozen()));
        }
      }
      snapshots.add(snapshot.withParts(parts));
    }
    FreezeState freeze = ledger.freeze();
    return ledger
        .withSnapshots(snapshots)
        .withPassed(
            passed.stream()
                .map(each -> new Passed(each.time(), hide.apply(each.file()), each.standing())))
        .withWithdrawn(
            ledger.withdrawn().stream()
                .filter(each -> !perValues.contains(each.slot().per()))
                .toList())
        .withFreeze(
            new FreezeState(
                freeze.ever(),
                freeze.frontiers().stream()
                    .filter(slot -> !perValues.contains(slot.per()))
                    .toList(),
                freeze.adopted(),
                freeze.reopened()))
        .withPosition(scrubbed(ledger.position()));
  }

  private @Nullable SourcePosition scrubbed(@Nullable SourcePosition position) {
    SourcePosition.Counter counter = position == null ? null : position.counter();
    if (position == null || counter == null) {
      return position;
    }
    List<List<@Nullable String>> bounds =
        counter.bounds().stream()
            .filter(bound -> !perValues.contains(bound.subList(0, bound.size() - 1)))
            .toList();
    return new SourcePosition(
        position.id(),
        position.version(),
        new SourcePosition.Counter(
            counter.column(), bounds, counter.heldBack(), counter.controls()),
        position.clock(),
        position.readOtherwise());
  }
}
