package io.varve.statement;

import io.varve.Column;
import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.RejectsTable;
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
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.ProblemList;
import io.varve.files.records.Header;
import io.varve.plan.Expr;
import io.varve.plan.NestedTypes;
import io.varve.plan.Scope;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.Statement;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * COPY INTO. The table remembers the files it has taken, so running it again adds only new ones.
 */
final class FileCopy {
  private final Location path;
  private final Write write;
  private final Catalog catalog;
  private final CopyOptions options;
  private final ReadOptions reading;
  private final CopiedFiles copied;
  private final Defaults defaults;
  private final ProblemList problems = new ProblemList();

  /** The table's columns, as headers are named. */
  private final Scope wanted;

  FileCopy(Statement.CopyInto copy, Write write, Catalog catalog) {
    this.path = Location.of(copy.path());
    this.write = write;
    this.catalog = catalog;
    options = new CopyOptions(copy.options());
    reading = options.reading();
    defaults = new Defaults(write);
    copied = new CopiedFiles(write.base().state().document(), write.name());
    wanted =
        new Scope(
            write.base().columns().stream()
                .map(column -> new Column(ColumnNames.of(column.name()), column.type()))
                .toList(),
            0);
  }

  /** Returns how many rows it added. */
  long run() {
    List<FileFingerprint> fresh = findNew();
    List<OpenedFile> files =
        fresh.stream().flatMap(file -> attempt(file.file(), () -> open(file)).stream()).toList();
    long rows = 0;
    if (!files.isEmpty()) {
      rows = insert(files);
    }
    requireNoProblems();
    copied.add(fresh);
    if (copied.isChanged()) {
      write.transaction().setState(copied.state());
      write.commit("COPY INTO");
    }
    return rows;
  }

  private List<FileFingerprint> findNew() {
    FileListing listing = FileListing.under(path, options.given().exclusions());
    Supplier<Stream<ListedFile>> read =
        () -> Stream.concat(listing.files().stream(), copied.paths().map(ListedFile::alone));
    FileTimes times = new FileTimes(options.given(), read);
    UnreadFiles.check(
        listing.others(), read, Set.of(), times, OptionSyntax.COPY_INTO, this::report);
    Predicate<String> isIgnored = key -> reading.columnOf(key).filter(wanted::has).isEmpty();
    List<FileFingerprint> fresh = new ArrayList<>();
    List<String> twins = new ArrayList<>();
    for (ListedFile listed : listing.files()) {
      attempt(listed.path(), () -> copied.look(listed).in(folders(listed, times)))
          .ifPresent(
              file -> {
                switch (options.force()
                    ? CopiedFiles.Standing.NEW
                    : copied.standing(file, isIgnored)) {
                  case NEW -> {
                    fresh.add(file);
                    copied
                        .twin(file, isIgnored)
                        .filter(unused -> !options.force())
                        .ifPresent(twin -> twins.add(file.path() + " as " + twin.path()));
                  }
                  case CHANGED -> report(listed.path(), List.of(changed(listed)));
                  case TAKEN -> {}
                }
              });
    }
    if (!twins.isEmpty()) {
      write
          .run()
          .listener()
          .warning(
              "some files have the name and the rows of one that was taken and is still there, and are taken too: "
                  + Words.some(twins));
    }
    return fresh;
  }

  /** The table need have no column for a folder that holds a time, or that the statement names. */
  private Map<String, @Nullable String> folders(ListedFile file, FileTimes times) {
    Predicate<String> isColumn = key -> reading.columnOf(key).filter(wanted::has).isPresent();
    Optional<Time> time =
        file.path().toString().contains("=")
            ? times.possible(file).stream().findFirst()
            : Optional.empty();
    Map<String, @Nullable String> folders =
        new LinkedHashMap<>(FolderColumns.of(file, times, time, isColumn));
    folders
        .keySet()
        .removeIf(key -> !isColumn.test(key) && FolderColumns.given(file).contains(key));
    return folders;
  }

  private Problem changed(ListedFile listed) {
    Location file = listed.path();
    return new Problem(
        file + " has changed since " + write.name() + " took it",
        "pass over it with %s; or delete the rows that it replaces, and then take that file alone: COPY INTO %s FROM %s OPTIONS (force = true)"
            .formatted(
                OptionSyntax.COPY_INTO.quoted(Option.EXCLUDE, Exclusions.longGlobOf(listed)),
                Lexer.tableName(write.name()),
                Lexer.string(file.toString())));
  }

  private OpenedFile open(FileFingerprint delivery) {
    boolean fills = options.given().fillsMissingColumns();
    List<String> required =
        write.base().columns().stream()
            .filter(column -> !fills && !defaults.has(column))
            .map(column -> ColumnNames.of(column.name()))
            .toList();
    OpenedFile file = OpenedFile.open(delivery, reading, required, write.session());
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
          delivery.path()
              + " has "
              + String.join(", ", extra)
              + ", which "
              + write.name()
              + " lacks",
          "use ALTER TABLE … ADD COLUMN, or give ignore = '%1$s' or rename = '%1$s=NAME'"
              .formatted(extra.get(0)));
    } else if (!missing.isEmpty() && !fills) {
      throw VarveException.data(
          delivery.path() + " has no field " + String.join(", ", missing),
          "give " + OptionSyntax.COPY_INTO.of(Option.MISSING_COLUMNS, "null"));
    }
    return file;
  }

  private long insert(List<OpenedFile> files) {
    Contents contents =
        FileRows.read(
            write.session(),
            files,
            wanted.columns(),
            List.of(),
            (file, found) -> report(file.file(), found));
    contents
        .rejected()
        .ifPresent(
            rejected ->
                RejectShare.check(
                    write.session(),
                    contents.rows(),
                    rejected,
                    options.given(),
                    (file, problem) -> problems.add(problem, "rejects", "file", file)));
    requireNoProblems();
    List<Column> columns = write.base().columns();
    Scope read = contents.rows().scope();
    long rows =
        write
            .insert(
                contents
                    .rows()
                    .project(
                        IntStream.range(0, columns.size())
                            .mapToObj(i -> valueOf(i, read, files).as(columns.get(i).name()))
                            .toList()))
            .rowsAdded();
    files.forEach(file -> file.delivery().checkUnchanged());
    contents
        .rejected()
        .ifPresent(bad -> new RejectsTable(catalog, write.name()).append(bad, write.run()));
    return rows;
  }

  /** A column has its DEFAULT in the rows of the files that lack it. An empty cell is NULL. */
  private Expr valueOf(int position, Scope read, List<OpenedFile> files) {
    Column column = write.base().columns().get(position);
    if (!defaults.has(column)) {
      return read.ref(position);
    }
    String header = wanted.names().get(position);
    List<Expr> lacking =
        files.stream()
            .filter(
                file ->
                    file.headers().stream().map(Header::name).noneMatch(header::equalsIgnoreCase))
            .map(file -> read.ref(Contents.FILE.name()).equalTo(Expr.of(file.delivery().path())))
            .toList();
    if (lacking.isEmpty()) {
      return read.ref(position);
    }
    return lacking.size() == files.size()
        ? defaults.of(column)
        : new Expr.If(Expr.any(lacking), defaults.of(column), read.ref(position));
  }

  /** Runs a step. If a file's data stops it, that is noted and the statement can go on. */
  private <T> Optional<T> attempt(Location file, Supplier<T> step) {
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

  private void report(Location file, List<Problem> found) {
    found.forEach(problem -> problems.addOfFile(file, problem));
  }

  private void requireNoProblems() {
    if (!problems.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, problems.list(), null);
    }
  }
}
