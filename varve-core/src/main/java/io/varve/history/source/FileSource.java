package io.varve.history.source;

import static java.util.stream.Collectors.toSet;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.FileFingerprint;
import io.varve.files.OpenedFile;
import io.varve.files.options.ReadOptions;
import io.varve.files.text.DebeziumEvents;
import io.varve.history.algebra.ChangeEvents;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.HistorySource.Reading;
import io.varve.history.source.HistorySource.Skipped;
import io.varve.history.source.NewFileFinder.Pending;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Standing;
import io.varve.history.state.PerValues;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.Guards;
import io.varve.history.validate.SourceSchema;
import io.varve.history.validate.TypeHints;
import io.varve.history.validate.Window;
import io.varve.history.validate.WithdrawnRows;
import io.varve.plan.Plan;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the files that a history has not seen. */
final class FileSource implements HistorySource {
  private final RunContext context;

  private final boolean events;
  private final List<Pending> pending;

  /** The pending files, less those whose names give a time that is skipped. */
  private final List<Pending> wanted;

  /** The files that turned out to have rows of some time. */
  private final Set<FileFingerprint> timed = new HashSet<>();

  private @Nullable OpenFiles files;

  FileSource(RunContext context, List<Pending> pending) {
    this.context = context;

    events = context.definition().kind() == HistoryClauses.Kind.EVENTS;
    this.pending = pending;
    wanted = pending.stream().filter(file -> !isSkipped(file.time())).toList();
  }

  @Override
  public Optional<String> waiting() {
    List<String> names = pending.stream().map(each -> each.file().file().name()).toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(Words.count(names.size(), "new file") + ": " + Words.some(names));
  }

  private OpenFiles files() {
    if (files == null) {

      files = new OpenFiles(context, wanted, context.definition().loading());
    }
    return files;
  }

  private boolean isFirst() {
    return context.ledger().equals(Ledger.EMPTY);
  }

  @Override
  public Columns columns(Problems earlier) {
    Problems problems = earlier.and(files().problems());
    if (isFirst() && files().files().isEmpty()) {
      if (files().lackOnlyRequiredColumns()) {
        throw new VarveException(VarveException.Kind.USAGE, problems.list(), null);
      }
      problems.throwIfAny();
      throw nothingToLoad();
    }
    Checked<Type> timeType = files().timeType();
    return new Columns(files().sourceSchemas(), timeType.get(), problems.and(timeType.problems()));
  }

  private boolean isSkipped(@Nullable Time time) {
    return time != null && context.runOptions().skipped().contains(time);
  }

  @Override
  public Step<Reading> addSteps(
      ProgramBuilder program,
      HistorySchema schema,
      Columns columns,
      Step<StoredObservations> past) {
    String purpose =
        "Reads "
            + waiting().orElse("the new files")
            + "."
            + (events || context.definition().loading().asOfColumn() != null
                ? ""
                : " The rows of each snapshot are read when it is compared.");
    return program.action(
        "read",
        purpose,
        List.of(),
        List.of(past),
        inputs -> read(schema, columns, inputs.get(past)));
  }

  private Reading read(HistorySchema schema, Columns columns, StoredObservations past) {
    ObservationReader reader =
        new ObservationReader(
            context, schema, context.definition().loading(), columns.sourceSchemas());
    Problems folders = checkFoldersAskedFor();
    if (!folders.isEmpty()) {
      columns.problems().and(folders).throwIfAny();
    }
    Ledger ledger =
        past.ledger()
            .passing(
                pending.stream()
                    .filter(file -> isSkipped(file.time()))
                    .map(file -> new Passed(file.time(), file.file(), Standing.SKIPPED))
                    .toList());
    Set<Time> named =
        wanted.stream().flatMap(file -> Stream.ofNullable(file.time())).collect(Collectors.toSet());
    return events
        ? readEvents(named, schema, reader, past, ledger, columns.problems())
        : readSnapshots(named, schema, reader, past, ledger, columns.problems());
  }

  /**
   * Lenient loads ignored the columns in folder names. Reading one now would give every key a new
   * version, so the user must ask for it.
   */
  private Problems checkFoldersAskedFor() {
    Set<String> keys = new TreeSet<>();
    ReadOptions options = context.definition().loading().readOptions();
    for (OpenedFile file : files().files()) {
      file.delivery().folderColumns().keySet().stream()
          .filter(
              key ->
                  options
                      .columnOf(key)
                      .filter(
                          name ->
                              file.constants().containsKey(name)
                                  && !context.columns().contains(name)
                                  && !context.definition().names(name))
                      .isPresent())
          .forEach(keys::add);
    }
    boolean accepted =
        wanted.stream()
            .anyMatch(
                file ->
                    file.time() == null
                        ? !context.runOptions().accepted().isEmpty()
                        : context.runOptions().accepted().contains(file.time()));
    keys.removeIf(
        key ->
            accepted
                || context
                    .ledger()
                    .files()
                    .noneMatch(file -> file.isLenient() && file.path().contains("/" + key + "=")));
    return Problems.ofEach(
        keys,
        key -> {
          String column = options.columnOf(key).orElseThrow();
          return Problems.data(
              "the folders named %s=… give the column %s, which the earlier loads of %s left out; it would make a new version of each key"
                  .formatted(key, column, context.name()),
              "%s to go on without it, or %s to keep it from now on (%s does that too)"
                  .formatted(
                      context.optionSyntax().of("ignore", column),
                      TypeHints.option(column, Type.STRING, context.optionSyntax()),
                      context.optionSyntax().of("accept", "TIME")));
        });
  }

  private Reading readEvents(
      Set<Time> named,
      HistorySchema schema,
      ObservationReader reader,
      StoredObservations past,
      Ledger ledger,
      Problems earlier) {
    Guards guards = new Guards(context);
    List<Problems> found = new ArrayList<>(List.of(earlier, guards.checkTimes(ledger, named)));
    Set<@Nullable Time> known =
        ledger.passed().stream()
            .filter(old -> old.standing() == Standing.LOADED)
            .map(Passed::time)
            .collect(Collectors.toCollection(HashSet::new));
    for (Pending file : wanted) {
      Time time = file.time();
      if (time != null && known.add(time)) {
        found.add(guards.checkNotAhead(time, file.file().path()));
      }
    }
    String source = Words.some(wanted.stream().map(file -> file.file().path()).toList());
    Plan rows = files().rows(schema, reader).reportTo(found::add).orElseThrow();
    found.add(
        guards.checkColumns(
            schema,
            withValues(rows, schema),
            isFirst() ? List.of() : past.versions().schema().parts()));
    Set<String> seen =
        context.runOptions().replace()
            ? Set.of()
            : ledger.passed().stream().map(old -> old.file().path()).collect(toSet());
    List<String> readBefore =
        wanted.stream().map(file -> file.file().path()).filter(seen::contains).toList();
    Ledger restored =
        ledger.withWithdrawn(
            ledger.withdrawn().stream()
                .filter(each -> !context.runOptions().accepted().contains(each.slot().time()))
                .toList());
    CapturedTables tables = new CapturedTables(context, files().files());
    found.add(tables.check());
    List<DebeziumEvents.Truncation> truncations = tables.truncations();
    Plan all =
        truncations.isEmpty()
            ? rows
            : Plan.union(
                List.of(
                    rows, new ChangeEvents(schema, context.session()).ofTruncations(truncations)));
    Window window =
        new Window.Events(
            new WithdrawnRows(context, schema, past).events(all, readBefore),
            source,
            context.runOptions().replace() ? named : Set.of());
    return new Reading(window, SourceProgress.of(restored), List.of(), reader, Problems.all(found));
  }

  /** The files that have more than deletions. A file of deletions needs no column but the key. */
  private List<SourceSchema> withValues(Plan events, HistorySchema schema) {
    List<SourceSchema> sourceSchemas = files().sourceSchemas();
    if (context.definition().loading().deleteWhen() == null
        || sourceSchemas.stream()
            .allMatch(sourceSchema -> sourceSchema.parts(schema).containsAll(schema.parts()))) {
      return sourceSchemas;
    }
    Set<@Nullable String> sources = new HashSet<>();
    context
        .session()
        .query(ObservationColumns.Kind.SEEN.among(events).groupBy(List.of(ObservationColumns.FILE)))
        .toList()
        .forEach(row -> sources.add(row.text(0)));
    return sourceSchemas.stream()
        .filter(sourceSchema -> sources.contains(sourceSchema.source()))
        .toList();
  }

  private Reading readSnapshots(
      Set<Time> named,
      HistorySchema schema,
      ObservationReader reader,
      StoredObservations past,
      Ledger before,
      Problems earlier) {
    WithdrawnRows withdrawn = new WithdrawnRows(context, schema, past);
    List<Problems> found = new ArrayList<>(List.of(earlier));
    List<Passed> passed = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    NavigableMap<Time, Arrival.Delivered> arrivals = new TreeMap<>();
    for (Arrival.Delivered arrival :
        files().byTime(schema, reader).reportTo(found::add).orElseThrow().values()) {
      Time time = arrival.time();
      timed.addAll(arrival.files());
      Optional<CountedRows> rows =
          isSkipped(time) || withdrawn.has(time)
              ? arrival.reader().get().reportTo(found::add)
              : Optional.empty();
      if (isSkipped(time)) {
        rows.ifPresent(
            its ->
                skipped.add(
                    new Skipped(
                        PerValues.of(
                            ObservationColumns.real(its.rows()), schema, context.session()),
                        its.rows())));
      } else {
        List<Ledger.Part> same = rows.map(its -> withdrawn.unchanged(time, its)).orElse(List.of());
        if (same.isEmpty()) {
          arrivals.put(time, arrival);
          continue;
        }
        without(same, arrival, rows.orElseThrow(), schema)
            .ifPresent(rest -> arrivals.put(time, rest));
      }
      arrival.files().forEach(file -> passed.add(new Passed(time, file, Standing.SKIPPED)));
    }
    Ledger ledger =
        before
            .passing(passed)
            .withdrawing(skipped.stream().flatMap(each -> each.withdrawn().stream()).toList());
    Guards guards = new Guards(context);
    found.add(
        guards.checkTimes(
            ledger,
            Stream.concat(named.stream(), arrivals.keySet().stream()).collect(Collectors.toSet())));
    found.add(guards.checkColumns(ledger, arrivals));
    return new Reading(
        new Window.Snapshots(new TreeMap<>(arrivals)),
        SourceProgress.of(ledger),
        skipped,
        reader,
        Problems.all(found));
  }

  /** What is left of a snapshot without some of its parts, if anything is. */
  private Optional<Arrival.Delivered> without(
      List<Ledger.Part> parts, Arrival.Delivered arrival, CountedRows rows, HistorySchema schema) {
    Plan others = PerValues.ofParts(Plan.Join.Kind.ANTI, rows.rows(), parts, schema);
    CountedRows rest = new CountedRows(others, context.session().count(others), List.of(), true);
    return rest.count() == 0
        ? Optional.empty()
        : Optional.of(
            new Arrival.Delivered(
                arrival.time(),
                arrival.source(),
                arrival.columns(),
                arrival.lacking(),
                () -> Checked.of(rest)));
  }

  @Override
  public Ledger finish(Ledger merged, HistorySchema schema, Problems problems) {
    // A file that is still being written explains its own problems, and is worth another try.
    pending.forEach(file -> file.file().checkUnchanged());
    problems.throwIfAny();
    Ledger ledger =
        events
            ? SeenFiles.afterEvents(merged, wanted, context.runOptions().replace())
                .withTables(new CapturedTables(context, files().files()).names())
            : withUnused(
                SeenFiles.afterSnapshots(
                    context.ledger(), merged, context.definition().loading().asOfColumn() != null));
    if (isFirst() && !events && ledger.snapshots().isEmpty()) {
      throw nothingToLoad();
    } else if (isFirst()) {
      List<OpenedFile> all = files().files();
      TypeHints.suggest(context, all.get(all.size() - 1).file(), schema);
    }
    new FollowedPaths(context).announce();
    return ledger;
  }

  /** Remembers the files that gave no snapshot a row, so that they are not read again either. */
  private Ledger withUnused(Ledger ledger) {
    Set<FileFingerprint> known = ledger.files().collect(toSet());
    List<Passed> unused = new ArrayList<>();
    for (Pending file : wanted) {
      if (!known.contains(file.file())) {
        if (!timed.contains(file.file())) {
          context
              .listener()
              .warning(file.file().path() + " has no rows, and so no time; it is passed over");
        }
        unused.add(new Passed(file.time(), file.file(), Standing.SUPERSEDED));
      }
    }
    return ledger.passing(unused);
  }

  @Override
  public void explainFailure() {
    files().files().forEach(file -> file.file().requireIntact(context.session()));
  }

  private VarveException nothingToLoad() {
    return VarveException.data(
        "there is no snapshot to load in " + Words.some(context.runOptions().paths()),
        "give files that end in .csv, .tsv, .parquet, .json, .jsonl, .xlsx or .zip, or a folder or a glob that has some");
  }
}
