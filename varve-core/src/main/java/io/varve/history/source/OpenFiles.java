package io.varve.history.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.files.Contents;
import io.varve.files.FileFingerprint;
import io.varve.files.FileRows;
import io.varve.files.OpenedFile;
import io.varve.files.options.ReadOptions;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.source.NewFileFinder.Pending;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.SourceSchema;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Files whose headers have been read. */
public final class OpenFiles {
  /**
   * The rows of some files.
   *
   * @param faulty the paths of the files that have problems
   */
  private record Read(CountedRows rows, Set<String> faulty, Problems problems) {}

  private final RunContext context;
  private final List<Pending> all;
  private final LoadSettings loading;
  private final Session session;
  private final Problems problems;
  private final LenientJson spellings;

  /** In order of time. The time is empty for files whose rows have their own. */
  private final Map<Optional<Time>, List<OpenedFile>> opened = new LinkedHashMap<>();

  private final Set<Time> unreadable = new HashSet<>();

  public OpenFiles(RunContext context, List<Pending> files, LoadSettings loading) {
    this.context = context;
    this.all = files;
    this.loading = loading;
    session = context.session();
    List<Problems> found = new ArrayList<>();
    spellings = new LenientJson(context);
    List<String> required = context.definition().required(loading);
    ReadOptions options = loading.readOptions();
    for (Pending pending : files) {
      Optional<Time> time = Optional.ofNullable(pending.time());
      Checked.attempt(() -> OpenedFile.open(pending.file(), options, required, session))
          .reportTo(each -> found.add(each.inFile(pending.file().file())))
          .ifPresentOrElse(
              file -> opened.computeIfAbsent(time, unused -> new ArrayList<>()).add(file),
              () -> time.ifPresent(unreadable::add));
    }
    problems = Problems.all(found);
  }

  /** Why some of the files could not be opened. */
  public Problems problems() {
    return problems;
  }

  List<OpenedFile> files() {
    return opened.values().stream().flatMap(List::stream).toList();
  }

  public List<SourceSchema> sourceSchemas() {
    return files().stream().map(OpenFiles::sourceSchema).toList();
  }

  private static SourceSchema sourceSchema(OpenedFile file) {
    return new SourceSchema(file.delivery().path(), file.headers());
  }

  /** Whether some file would open if no column were required of it. */
  boolean lackOnlyRequiredColumns() {
    return all.stream()
        .anyMatch(
            pending ->
                Checked.attempt(
                        () ->
                            OpenedFile.open(
                                pending.file(), loading.readOptions(), List.of(), session))
                    .value()
                    .isPresent());
  }

  /** TIMESTAMP if some time has a time of day, else DATE. */
  Checked<Type> timeType() {
    List<Problems> found = new ArrayList<>();
    Stream<Type> named =
        all.stream().flatMap(file -> Stream.ofNullable(file.time())).map(Time::type);
    Stream<Type> own =
        opened.getOrDefault(Optional.<Time>empty(), List.of()).stream()
            .map(
                file ->
                    ownTimeType(file)
                        .reportTo(each -> found.add(each.inFile(file.delivery().file())))
                        .orElse(Type.DATE));
    boolean days = Stream.concat(named, own).allMatch(Type.DATE::equals);
    return Checked.of(days ? Type.DATE : Type.TIMESTAMP, Problems.all(found));
  }

  private Checked<Type> ownTimeType(OpenedFile file) {
    String column = requireNonNull(loading.asOfColumn());
    return context
        .definition()
        .timeType()
        .map(Checked::of)
        .orElseGet(() -> Checked.attempt(() -> file.timeType(column)));
  }

  /** The rows of all the files that have no problems. */
  Checked<Plan> rows(HistorySchema schema, ObservationReader reader) {
    List<Problems> found = new ArrayList<>();
    UnionBuilder rows = new UnionBuilder(ObservationColumns.located(schema), session);
    TinyFiles tiny = new TinyFiles(session, opened, reader.wanted(), context.definition().key());
    opened.forEach(
        (time, files) -> {
          Read read = read(files, time, schema, reader, tiny);
          found.add(read.problems());
          rows.add(
              ObservationColumns.ofFiles(Plan.Join.Kind.ANTI, read.rows().rows(), read.faulty()),
              read.rows().held());
        });
    return Checked.of(rows.all(), Problems.all(found));
  }

  /**
   * The snapshots by time. Files whose rows carry their time are read now, and the others when
   * their snapshot is compared.
   */
  public Checked<NavigableMap<Time, Arrival.Delivered>> byTime(
      HistorySchema schema, ObservationReader reader) {
    List<Problems> found = new ArrayList<>();
    NavigableMap<Time, Arrival.Delivered> arrivals = new TreeMap<>();
    TinyFiles tiny = new TinyFiles(session, opened, reader.wanted(), context.definition().key());
    opened.forEach(
        (time, files) -> {
          if (time.isEmpty()) {
            Read timed = read(files, time, schema, reader, tiny);
            found.add(timed.problems());
            arrivals.putAll(byOwnTimes(files, timed, schema));
          } else {
            arrivals.put(
                time.get(),
                arrival(
                    time.get(),
                    files,
                    schema,
                    () -> {
                      Read read = read(files, time, schema, reader, tiny);
                      if (read.faulty().isEmpty() && !unreadable.contains(time.get())) {
                        return Checked.of(read.rows(), read.problems());
                      }
                      read.rows().release(session);
                      return Checked.refused(read.problems());
                    }));
          }
        });
    return Checked.of(arrivals, Problems.all(found));
  }

  private Map<Time, Arrival.Delivered> byOwnTimes(
      List<OpenedFile> files, Read read, HistorySchema schema) {
    Map<String, OpenedFile> byPath = new HashMap<>();
    files.forEach(file -> byPath.put(file.delivery().path(), file));
    List<String> place = List.of(ObservationColumns.TIME, ObservationColumns.FILE);
    Map<Time, List<OpenedFile>> sources = new HashMap<>();
    for (Row row : session.query(read.rows().rows().groupBy(place).sortBy(place)).toList()) {
      sources
          .computeIfAbsent(HistorySchema.time(row.get(0)), unused -> new ArrayList<>())
          .add(requireNonNull(byPath.get(row.text(1))));
    }
    Map<Time, Arrival.Delivered> arrivals = new HashMap<>();
    read.rows()
        .byTime(session)
        .forEach(
            (time, rows) -> {
              List<OpenedFile> its = requireNonNull(sources.get(time));
              boolean sound =
                  its.stream().noneMatch(file -> read.faulty().contains(file.delivery().path()));
              arrivals.put(
                  time,
                  arrival(
                      time,
                      its,
                      schema,
                      () -> sound ? Checked.of(rows) : Checked.refused(Problems.NONE)));
            });
    return arrivals;
  }

  private static Arrival.Delivered arrival(
      Time time,
      List<OpenedFile> files,
      HistorySchema schema,
      Supplier<Checked<CountedRows>> reader) {
    Map<FileFingerprint, List<String>> columns = new LinkedHashMap<>();
    files.forEach(file -> columns.put(file.delivery(), sourceSchema(file).parts(schema)));
    Set<String> present = columns.values().stream().flatMap(List::stream).collect(toSet());
    String more = files.size() == 1 ? "" : " and " + (files.size() - 1) + " more";
    return new Arrival.Delivered(
        time,
        "the snapshot of " + time + " (" + files.get(0).delivery().path() + more + ")",
        columns,
        schema.dataNames().stream().filter(name -> !present.contains(name)).toList(),
        reader);
  }

  private Read read(
      List<OpenedFile> files,
      Optional<Time> time,
      HistorySchema schema,
      ObservationReader reader,
      TinyFiles tiny) {
    Set<String> faulty = new HashSet<>();
    List<Problems> ofFiles = new ArrayList<>();
    Contents contents =
        time.flatMap(tiny::take)
            .orElseGet(
                () ->
                    FileRows.read(
                        session,
                        files,
                        reader.wanted(),
                        context.definition().key(),
                        (file, found) -> {
                          faulty.add(file.path());
                          ofFiles.add(Problems.of(found).inFile(file.file()));
                        }));
    Checked<CountedRows> observed = reader.observe(contents, time.orElse(null), "");
    CountedRows rows = observed.get();
    ofFiles.add(observed.problems());
    if (!observed.problems().isEmpty()) {
      files.forEach(file -> faulty.add(file.delivery().path()));
    }
    boolean sorted =
        files.stream()
            .anyMatch(file -> file.delivery().holdsJson() && !file.delivery().isLenient());
    return new Read(
        sorted ? spellings.restoreText(rows, schema) : rows, faulty, Problems.all(ofFiles));
  }
}
