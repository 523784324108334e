package io.varve.history;

import io.varve.files.Delivery;
import io.varve.files.ReadOptions;
import io.varve.history.Ledger.Freeze;
import io.varve.history.Ledger.Part;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Standing;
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
record LedgerScrub(
    Work context, Set<List<@Nullable String>> perValues, Predicate<Delivery> hidden) {
  /**
   * The scrubber for the ledger after a load. Observations of erased keys are the only ones without
   * a key.
   */
  static LedgerScrub ofLoad(Work context, Shape schema, Past past, Plan observed) {
    Plan erased = Observed.Kind.ERASED.among(observed);
    Plan others = observed.filter(Observed.Kind.ERASED.of(observed.scope()).not());
    List<String> file = List.of(Observed.FILE);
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
          .forEach(row -> values.add(Slots.texts(row, per.size())));
    }
    return new LedgerScrub(
        context,
        values,
        delivery ->
            paths.contains(delivery.path())
                && (!per.isEmpty() || !delivery.folderColumns().isEmpty()));
  }

  /** The scrubber for the ledger after ERASE. */
  static LedgerScrub of(Work context, Shape schema, ErasedValues erased) {
    Set<List<@Nullable String>> per = erased.texts(schema.per());
    ReadOptions options = context.definition().loading().readOptions();
    Map<String, Set<List<@Nullable String>>> byColumn = new HashMap<>();
    Set<Delivery> theirs = new HashSet<>();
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

  Ledger applyTo(Ledger ledger) {
    Set<String> followed = Set.copyOf(context.definition().paths());
    UnaryOperator<Delivery> hide =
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
    Freeze freeze = ledger.freeze();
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
            new Freeze(
                freeze.ever(),
                freeze.frontiers().stream()
                    .filter(slot -> !perValues.contains(slot.per()))
                    .toList(),
                freeze.adopted(),
                freeze.reopened()))
        .withPosition(scrubbed(ledger.position()));
  }

  private @Nullable Position scrubbed(@Nullable Position position) {
    Position.Counter counter = position == null ? null : position.counter();
    if (position == null || counter == null) {
      return position;
    }
    List<List<@Nullable String>> bounds =
        counter.bounds().stream()
            .filter(bound -> !perValues.contains(bound.subList(0, bound.size() - 1)))
            .toList();
    return new Position(
        position.id(),
        position.version(),
        new Position.Counter(counter.column(), bounds, counter.heldBack(), counter.controls()),
        position.clock(),
        position.readOtherwise());
  }
}
