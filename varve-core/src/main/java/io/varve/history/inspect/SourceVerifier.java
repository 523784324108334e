package io.varve.history.inspect;

import io.varve.Time;
import io.varve.catalog.PinnedVersions;
import io.varve.files.FileFingerprint;
import io.varve.files.options.ListedFile;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.LoadedObservations;
import io.varve.history.source.NewFileFinder.Pending;
import io.varve.history.source.ObservationReader;
import io.varve.history.source.OpenFiles;
import io.varve.history.source.PinnedTable;
import io.varve.history.source.SourceAudit;
import io.varve.history.source.VersionWindow;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.SourcePosition;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.DeliveryComparison;
import io.varve.history.validate.Duplicates;
import io.varve.history.validate.PrecedenceOrder;
import io.varve.plan.Plan;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.storage.Storage;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Compares a history with as much of its source as is still there, at the version that it read. */
record SourceVerifier(
    RunContext context, HistorySchema schema, StoredObservations past, PinnedVersions pins) {
  /** Returns what it compared, in words, with the differences that it found. */
  Checked<String> compare() {
    return context
        .definition()
        .source()
        .accept(
            new SourceDefinition.Visitor<Checked<String>>() {
              @Override
              public Checked<String> files(SourceDefinition.Files files) {
                return withoutTable();
              }

              @Override
              public Checked<String> database(SourceDefinition.Jdbc database) {
                return Checked.of(
                    context.definition().kind() == HistoryClauses.Kind.EVENTS
                        ? "a replay of its events"
                        : "its ledger; a database keeps no earlier state to compare with");
              }

              @Override
              public Checked<String> table(SourceDefinition.Table table) {
                return withTable(table.name());
              }

              @Override
              public Checked<String> commits(SourceDefinition.Commits commits) {
                return context.definition().ofCommits()
                    ? withoutTable()
                    : withTable(commits.name());
              }
            });
  }

  private Checked<String> withoutTable() {
    return context.definition().kind() == HistoryClauses.Kind.EVENTS
        ? Checked.of("a replay of its events")
        : files();
  }

  private Checked<String> withTable(String name) {
    SourcePosition position = context.ledger().position();
    if (position == null) {
      return withoutTable();
    }
    Optional<PinnedTable> source =
        pins.find(name, OptionalLong.empty())
            .flatMap(unused -> pins.get(name).table().find(position.version()))
            .filter(
                table ->
                    table.id().equals(position.id())
                        && Checked.attempt(table::scan).value().isPresent())
            .map(table -> new PinnedTable(context, name, table));
    SourcePosition.Clock clock = position.clock();
    if (source.isEmpty()) {
      return Checked.of(
          "its ledger; version " + position.version() + " of " + name + " can no longer be read");
    } else if (clock != null && !clock.inStep()) {
      return Checked.of("its ledger; the open versions need not be just the rows of " + name);
    }
    ObservationReader rereader =
        new ObservationReader(
                context,
                schema,
                context.definition().loading(),
                List.of(source.get().sourceSchema()))
            .rereading();
    return Checked.of(
        "version " + position.version() + " of " + name,
        clock != null ? lastCommit(source.get(), rereader) : rows(source.get(), rereader));
  }

  private Problems rows(PinnedTable source, ObservationReader rereader) {
    SourceAudit audit =
        new SourceAudit(
            context, schema, source, rereader, new LoadedObservations(context, schema, past));
    HistoryClauses.Counter counter = context.definition().loading().version();
    Plan processed =
        counter == null
            ? source.rows()
            : new VersionWindow(context, source, counter).processed(source.rows());
    return audit
        .checkLateRows(
            rereader.observe(processed, source.name()).get().rows(),
            context.ledger().withdrawnSlots(),
            true,
            "that " + context.name() + " does not account for",
            HistoryVerifier.NEXT)
        .and(audit.checkAll());
  }

  private Problems lastCommit(PinnedTable source, ObservationReader rereader) {
    Snapshot last = past.snapshots().lastEntry().getValue();
    CountedRows rows =
        rereader
            .observe(
                source.rows().extend(schema.literal(last.time()).as(ObservationColumns.TIME)),
                source.name())
            .get();
    return compare(
        last,
        seen(rows),
        seen(past.observed(last)),
        last.parts(),
        context.definition().loading(),
        source.name());
  }

  /**
   * A commit that is read as a change does not store the rows that it marks as deleted, so those
   * are left out.
   */
  private CountedRows seen(CountedRows rows) {
    return new Duplicates(context, schema, context.definition().loading())
        .resolve(rows, "")
        .value()
        .map(
            resolved ->
                CountedRows.of(
                    ObservationColumns.Kind.SEEN
                        .among(resolved.winners().rows())
                        .conformTo(ObservationColumns.located(schema)),
                    0))
        .orElse(rows);
  }

  private Checked<String> files() {
    record Load(List<FileFingerprint> files, LoadSettings loading) {}
    // Snapshots that came in the same files are read together.
    Map<Load, Map<Snapshot, List<Part>>> loads = new LinkedHashMap<>();
    for (Snapshot snapshot : past.snapshots().values()) {
      for (Part part : snapshot.parts()) {
        if (part.loading() != null
            && !part.files().isEmpty()
            && part.files().stream().allMatch(SourceVerifier::isStillThere)) {
          loads
              .computeIfAbsent(
                  new Load(part.files(), part.loading()), unused -> new LinkedHashMap<>())
              .computeIfAbsent(snapshot, unused -> new ArrayList<>())
              .add(part);
        }
      }
    }
    List<Problems> found = new ArrayList<>();
    long done = 0;
    for (Map.Entry<Load, Map<Snapshot, List<Part>>> load : loads.entrySet()) {
      context.listener().progress(context.name(), done++, loads.size());
      found.add(compareWithFiles(load.getKey().files(), load.getKey().loading(), load.getValue()));
    }
    context.listener().progress(context.name(), done, loads.size());
    return Checked.of(
        loads.values().stream().flatMap(each -> each.keySet().stream()).distinct().count()
            + " of "
            + Words.count(past.snapshots().size(), "snapshot")
            + " against their files",
        Problems.all(found));
  }

  private static boolean isStillThere(FileFingerprint file) {
    return Storage.isFile(file.file())
        && FileFingerprint.of(ListedFile.alone(file.path()), List.of(file))
            .checksum()
            .equals(file.checksum());
  }

  private Problems compareWithFiles(
      List<FileFingerprint> files, LoadSettings loading, Map<Snapshot, List<Part>> snapshots) {
    Time named = loading.asOfColumn() == null ? snapshots.keySet().iterator().next().time() : null;
    OpenFiles open =
        new OpenFiles(
            context, files.stream().map(file -> new Pending(file, named)).toList(), loading);
    // The precedence may have been another then, and is not stored.
    boolean same =
        Objects.equals(loading.precedence(), context.definition().loading().precedence());
    HistorySchema then =
        same
            ? schema
            : schema.withPrecedence(
                PrecedenceOrder.type(
                    context.definition(),
                    loading,
                    Optional.empty(),
                    open.sourceSchemas(),
                    schema.timeType()));
    List<Problems> found = new ArrayList<>(List.of(open.problems()));
    Map<Time, Arrival.Delivered> arrivals =
        open.byTime(
                then,
                new ObservationReader(context, then, loading, open.sourceSchemas()).rereading())
            .reportTo(found::add)
            .orElseThrow();
    SourceVerifier check = new SourceVerifier(context, then, past, pins);
    snapshots.forEach(
        (snapshot, parts) ->
            Optional.ofNullable(arrivals.get(snapshot.time()))
                .flatMap(arrival -> arrival.reader().get().reportTo(found::add))
                .map(
                    rows ->
                        check.compare(
                            snapshot,
                            rows,
                            same
                                ? past.observed(snapshot)
                                : check.unranked(past.observed(snapshot)),
                            parts,
                            loading,
                            files.get(0).path()))
                .ifPresent(found::add));
    return Problems.all(found);
  }

  private CountedRows unranked(CountedRows rows) {
    List<String> others =
        rows.rows().scope().names().stream()
            .filter(name -> !name.equals(ObservationColumns.PRECEDENCE))
            .toList();
    return new CountedRows(
        rows.rows().select(others).conformTo(ObservationColumns.located(schema)),
        rows.count(),
        rows.held(),
        rows.mixed());
  }

  private Problems compare(
      Snapshot snapshot,
      CountedRows expected,
      CountedRows found,
      List<Part> parts,
      LoadSettings loading,
      String source) {
    Checked<Plan.Materialized> differing =
        new DeliveryComparison(context, schema, loading)
            .keysThatDiffer(expected, found, parts, source);
    Problems problems =
        differing
            .value()
            .filter(keys -> keys.rows() > 0)
            .flatMap(context::first)
            .map(
                key ->
                    Problems.data(
                        "%s, %s: at %s it is not as in %s"
                            .formatted(context.name(), schema.keyOf(key), snapshot.time(), source),
                        HistoryVerifier.NEXT))
            .orElse(differing.problems());
    expected.release(context.session());
    found.release(context.session());
    return problems;
  }
}
