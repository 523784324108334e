package io.varve.landing;

import io.varve.Column;
import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.files.FileFingerprint;
import io.varve.files.FileRows;
import io.varve.files.OpenedFile;
import io.varve.files.RejectShare;
import io.varve.files.listing.FileListing;
import io.varve.files.listing.FileTimes;
import io.varve.files.listing.FolderColumns;
import io.varve.files.listing.UnreadFiles;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ListedFile;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.ProblemList;
import io.varve.files.records.Header;
import io.varve.plan.NestedTypes;
import io.varve.plan.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, opens and reads the files for one table, and collects what is wrong with them. */
public final class Intake {
  private final String table;
  private final CopyOptions options;
  private final ReadOptions reading;
  private final ProblemList problems = new ProblemList();

  /** The table's columns, as headers are named. */
  private final Scope wanted;

  /** A file and its fingerprint. */
  public record Found(ListedFile listed, FileFingerprint file) {}

  /**
   * @param columns none if they are not known yet
   */
  public Intake(String table, List<Column> columns, CopyOptions options) {
    this.table = table;
    this.options = options;
    reading = options.reading();
    wanted =
        new Scope(
            columns.stream()
                .map(column -> new Column(ColumnNames.of(column.name()), column.type()))
                .toList(),
            0);
  }

  public List<String> headers() {
    return wanted.names();
  }

  public boolean ignores(String folderKey) {
    return reading.columnOf(folderKey).filter(wanted::has).isEmpty();
  }

  /**
   * The files of a listing.
   *
   * @param known the paths of those that were taken before
   * @param look gives a file's fingerprint, without reading it if it has not changed
   */
  public List<Found> find(
      FileListing listing,
      Supplier<Stream<String>> known,
      Function<ListedFile, FileFingerprint> look) {
    Supplier<Stream<ListedFile>> read =
        () -> Stream.concat(listing.files().stream(), known.get().map(ListedFile::alone));
    FileTimes times = new FileTimes(options.given(), read);
    UnreadFiles.check(
        listing.others(), read, Set.of(), times, OptionSyntax.COPY_INTO, this::report);
    return listing.files().stream()
        .flatMap(
            listed ->
                attempt(
                    listed.path(),
                    () -> new Found(listed, look.apply(listed).in(folders(listed, times))))
                    .stream())
        .toList();
  }

  /** The table need have no column for a folder that holds a time, or that the statement names. */
  private Map<String, @Nullable String> folders(ListedFile file, FileTimes times) {
    Optional<Time> time =
        file.path().toString().contains("=")
            ? times.possible(file).stream().findFirst()
            : Optional.empty();
    Map<String, @Nullable String> folders =
        new LinkedHashMap<>(FolderColumns.of(file, times, time, key -> !ignores(key)));
    folders.keySet().removeIf(key -> ignores(key) && FolderColumns.given(file).contains(key));
    return folders;
  }

  /**
   * Opens those that fit the table.
   *
   * @param hasDefault by its position, whether a column may be missing in any case
   */
  public List<OpenedFile> open(
      List<FileFingerprint> files, IntPredicate hasDefault, Session session) {
    boolean fills = options.given().fillsMissingColumns();
    List<String> required =
        IntStream.range(0, headers().size())
            .filter(i -> !fills && !hasDefault.test(i))
            .mapToObj(headers()::get)
            .toList();
    return files.stream()
        .flatMap(
            file ->
                attempt(
                    file.file(), () -> fitting(OpenedFile.open(file, reading, required, session)))
                    .stream())
        .toList();
  }

  private OpenedFile fitting(OpenedFile file) {
    List<String> extra = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (Header header : file.headers()) {
      if (!wanted.has(header.name())) {
        extra.add(header.name());
      } else if (header.type().isPresent()) {
        Type own = wanted.ref(header.name()).type();
        extra.addAll(NestedTypes.fieldsLacking(header.name(), header.type().get(), own));
        missing.addAll(NestedTypes.fieldsLacking(header.name(), own, header.type().get()));
      }
    }
    if (!extra.isEmpty()) {
      throw VarveException.data(
          file.delivery().path()
              + " has "
              + String.join(", ", extra)
              + ", which "
              + table
              + " lacks",
          "add it with ALTER TABLE … ADD COLUMN, or to a table from files with CREATE OR REPLACE; or give ignore = '%1$s' or rename = '%1$s=NAME'"
              .formatted(extra.get(0)));
    } else if (!missing.isEmpty() && !options.given().fillsMissingColumns()) {
      throw VarveException.data(
          file.delivery().path() + " has no field " + String.join(", ", missing),
          "give " + OptionSyntax.COPY_INTO.of(Option.MISSING_COLUMNS, "null"));
    }
    return file;
  }

  /**
   * The rows of at least one file: the table's columns, and then {@link Contents#FILE} among
   * others. It throws all problems so far.
   */
  public Contents read(List<OpenedFile> files, Session session) {
    Contents contents =
        FileRows.read(
            session,
            files,
            wanted.columns(),
            List.of(),
            (file, found) -> report(file.file(), found));
    contents
        .rejected()
        .ifPresent(
            rejected ->
                RejectShare.check(
                    session,
                    contents.rows(),
                    rejected,
                    options.given(),
                    (file, problem) -> problems.add(problem, "rejects", "file", file)));
    requireNoProblems();
    return contents;
  }

  /** Runs a step. If a file's data stops it, that is noted and the work can go on. */
  public <T> Optional<T> attempt(Location file, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      report(file, e.problems());
      return Optional.empty();
    }
  }

  public void report(Location file, List<Problem> found) {
    found.forEach(problem -> problems.addOfFile(file, problem));
  }

  public void requireNoProblems() {
    if (!problems.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, problems.list(), null);
    }
  }
}
