package io.varve.landing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Refresh.Strategy;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazySession;
import io.varve.files.Contents;
import io.varve.files.FileFingerprint;
import io.varve.files.OpenedFile;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.GivenOptions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.NestedTypes;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.sql.lex.Lexer;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import io.varve.text.Words;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a table from files. A new file adds its rows, a changed one replaces its own, and one
 * that is gone keeps them.
 */
public record FileTableRun(
    String name,
    Catalog catalog,
    Optional<FileTable> stored,
    FileTable.Source source,
    LazySession run) {
  private static final String FILE = FileTable.FILE.name();

  public FileTableRun(FileTable table, Catalog catalog, LazySession run) {
    this(table.name(), catalog, Optional.of(table), table.source(), run);
  }

  private FileTable.Taken taken() {
    return stored.map(FileTable::taken).orElse(FileTable.Taken.NOTHING);
  }

  private Intake intake(List<Column> columns) {
    return new Intake(name, columns, source.options());
  }

  /** What a refresh would do. It reads no rows. */
  public Outcome foresee(boolean full) {
    FileTable table = stored.orElseThrow();
    Intake intake = intake(table.columns());
    Arrivals arrivals = Arrivals.find(source, taken(), intake, run.settling());
    intake.requireNoProblems();
    return new Outcome(
        full ? Strategy.FULL : arrivals.isEmpty() ? Strategy.NONE : Strategy.INCREMENTAL,
        arrivals.describe(),
        new RowCounts(0, 0),
        table.table().version());
  }

  /**
   * @param full whether to read again the files that are still there
   */
  public Outcome refresh(boolean full) {
    FileTable table = stored.orElseThrow();
    return load(table.columns(), full, false, () -> Transaction.on(table.table(), run.listener()));
  }

  /** The columns that the table has, and those that the files add. */
  public List<Column> columnsOfFiles() {
    Intake intake = intake(List.of());
    Map<String, Optional<Type>> types = new LinkedHashMap<>();
    stored.ifPresent(
        table ->
            table
                .columns()
                .forEach(
                    column ->
                        types.put(ColumnNames.of(column.name()), Optional.of(column.type()))));
    for (FileFingerprint file :
        Arrivals.find(source, taken(), intake, run.settling()).present().values()) {
      intake
          .attempt(
              file.file(),
              () -> OpenedFile.open(file, source.options().reading(), List.of(), run.session()))
          .ifPresent(
              opened ->
                  opened
                      .headers()
                      .forEach(
                          header ->
                              types.merge(
                                  header.name(),
                                  header.type(),
                                  (known, offered) ->
                                      known
                                          .map(
                                              type ->
                                                  NestedTypes.merged(type, offered.orElse(type)))
                                          .or(() -> offered))));
    }
    intake.requireNoProblems();
    if (types.isEmpty()) {
      throw VarveException.usage(
          "there is no file in " + source.path() + " to show the columns of " + name,
          "list the columns, or put a file there first");
    }
    return types.entrySet().stream()
        .map(column -> new Column(column.getKey(), column.getValue().orElse(Type.STRING)))
        .toList();
  }

  /**
   * Creates the table, or gives it a new definition and reads again the files that are still there.
   *
   * @param begin starts a transaction in which the table has these columns and {@link
   *     FileTable#FILE}
   */
  public Outcome define(List<Column> columns, Supplier<Transaction> begin) {
    return load(columns, true, true, begin);
  }

  private Outcome load(
      List<Column> columns, boolean full, boolean redefined, Supplier<Transaction> begin) {
    Batch.Started batch = Batch.after(stored.map(FileTable::table));
    Intake intake = intake(columns);
    Arrivals arrivals = Arrivals.find(source, taken(), intake, run.settling());
    if (arrivals.isEmpty() && !full) {
      intake.requireNoProblems();
      return Outcome.none(arrivals.describe(), stored.orElseThrow().table().version());
    }
    FileTable.Taken next = arrivals.after(taken());
    Set<String> toRead =
        arrivals.present().keySet().stream()
            .filter(
                file -> full ? !next.takenBack().contains(file) : arrivals.fresh().contains(file))
            .collect(toCollection(TreeSet::new));
    Optional<Contents> contents = read(toRead, arrivals, intake);
    Plan added = rows(contents, columns, toRead, arrivals);
    // The old name of a moved file may be a new file's.
    List<String> replaced =
        toRead.stream()
            .filter(
                file -> taken().files().containsKey(file) && !arrivals.moves().containsKey(file))
            .toList();
    stored.ifPresent(
        table ->
            guard(table, replaced.stream().filter(arrivals.fresh()::contains).toList(), added));
    try (Transaction commit = begin.get()) {
      RowCounts applied =
          redefined
              ? commit.overwrite(
                  run.session(),
                  Plan.union(List.of(added, kept(added.columns(), toRead, arrivals))),
                  Layout.plain())
              : apply(added, replaced, toRead, arrivals, commit);
      toRead.forEach(file -> requireNonNull(arrivals.present().get(file)).checkUnchanged());
      contents
          .flatMap(Contents::rejected)
          .ifPresent(bad -> new RejectsTable(catalog, name).append(bad, run));
      FileTable.record(Optional.of(source), commit);
      commit.setState(next.state());
      return batch.commit(
          commit,
          full ? Strategy.FULL : Strategy.INCREMENTAL,
          full
              ? (stored.isEmpty() ? "first load, " : "read again, ")
                  + Words.count(toRead.size(), "file")
              : Words.count(toRead.size(), "file"),
          applied,
          Words.count(next.files().size(), "file"),
          Map.of());
    }
  }

  private Optional<Contents> read(Set<String> files, Arrivals arrivals, Intake intake) {
    List<OpenedFile> opened =
        intake.open(
            files.stream().map(file -> requireNonNull(arrivals.present().get(file))).toList(),
            column -> false,
            run.session());
    Optional<Contents> contents =
        opened.isEmpty() ? Optional.empty() : Optional.of(intake.read(opened, run.session()));
    intake.requireNoProblems();
    return contents;
  }

  /** In the table's columns. */
  private static Plan rows(
      Optional<Contents> contents, List<Column> columns, Set<String> files, Arrivals arrivals) {
    List<Column> all = Positions.concat(columns, List.of(FileTable.FILE));
    if (contents.isEmpty()) {
      return Plan.empty(all);
    }
    Plan names =
        new Plan.Values(
            List.of(Contents.FILE, FileTable.FILE),
            files.stream()
                .map(
                    file ->
                        List.of(
                            Expr.of(requireNonNull(arrivals.present().get(file)).path()),
                            Expr.of(file)))
                .toList());
    Plan joined =
        contents
            .get()
            .rows()
            .joinMatching(Plan.Join.Kind.INNER, names, List.of(Contents.FILE.name()));
    return joined.project(
        IntStream.range(0, all.size())
            .mapToObj(
                i ->
                    (i < columns.size() ? joined.scope().ref(i) : Positions.last(joined))
                        .as(all.get(i).name()))
            .toList());
  }

  private RowCounts apply(
      Plan added, List<String> replaced, Set<String> read, Arrivals arrivals, Transaction commit) {
    List<String> leaving = Positions.concat(replaced, List.copyOf(arrivals.moves().keySet()));
    if (leaving.isEmpty()) {
      return commit.append(run.session(), added);
    }
    FileTable table = stored.orElseThrow();
    List<String> onlyMoved =
        arrivals.moves().keySet().stream()
            .filter(old -> !read.contains(arrivals.moves().get(old)))
            .toList();
    commit.keepChangeIf(() -> true);
    return commit.apply(
        run.session(),
        Weighted.of(added)
            .plus(Weighted.of(renamed(table.rowsOf(onlyMoved), arrivals)))
            .minus(Weighted.of(table.rowsOf(leaving))),
        Layout.plain().removingStoredRows());
  }

  private static Plan renamed(Plan rows, Arrivals arrivals) {
    Plan moves =
        new Plan.Values(
            List.of(FileTable.FILE, new Column("(moved to)", Type.STRING)),
            arrivals.moves().entrySet().stream()
                .map(move -> List.of(Expr.of(move.getKey()), Expr.of(move.getValue())))
                .toList());
    Plan joined = rows.joinMatching(Plan.Join.Kind.LEFT, moves, List.of(FILE));
    return joined.project(
        rows.scope().named().stream()
            .map(
                column ->
                    column.name().equals(FILE)
                        ? Positions.last(joined).orElse(column.value()).as(FILE)
                        : column)
            .toList());
  }

  /**
   * The rows of the files that are gone, which nothing could give again, and so must fit the new
   * columns as they are.
   */
  private Plan kept(List<Column> columns, Set<String> read, Arrivals arrivals) {
    List<String> gone =
        taken().files().keySet().stream()
            .filter(
                file ->
                    !read.contains(arrivals.moves().getOrDefault(file, file))
                        && !taken().takenBack().contains(file))
            .toList();
    if (gone.isEmpty()) {
      return Plan.empty(columns);
    }
    Scope wanted = new Scope(columns, 0);
    for (Column old : stored.orElseThrow().columns()) {
      if (!wanted.has(old.name())
          || !(old.type().equals(wanted.ref(old.name()).type())
              || (!Types.isNested(old.type())
                  && NestedTypes.widens(old.type(), wanted.ref(old.name()).type())))) {
        throw VarveException.usage(
            name
                + " would lose or change its column "
                + old.name()
                + " for files that are gone: "
                + Words.some(gone),
            "keep that column, put the files back, or first take them back with DELETE … WHERE _file = …");
      }
    }
    return stored.orElseThrow().rowsOf(gone).conformTo(columns);
  }

  /** A file that has lost many of its rows was more likely cut short than corrected. */
  private void guard(FileTable table, List<String> changed, Plan added) {
    if (changed.isEmpty()) {
      return;
    }
    Map<@Nullable Object, Long> now = counts(added);
    counts(table.rowsOf(changed))
        .forEach(
            (file, before) -> {
              long left = now.getOrDefault(file, 0L);
              if (left == 0
                  ? source.options().given().maxDeleteShare().compareTo(BigDecimal.ONE) < 0
                  : GivenOptions.exceeds(
                      before - left, source.options().given().maxDeleteShare(), before)) {
                throw VarveException.data(
                    "%s has %s now, and had %s when %s took it"
                        .formatted(file, Words.count(left, "row"), before, name),
                    "restore it; or, if it is right, first run DELETE FROM "
                        + Lexer.tableName(name)
                        + " WHERE _file = "
                        + Lexer.string(String.valueOf(file)));
              }
            });
  }

  private Map<@Nullable Object, Long> counts(Plan rows) {
    Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
    run.session()
        .query(rows.groupBy(List.of(FILE), Aggregation.count("(rows)")).sortBy(List.of(FILE)))
        .toList()
        .forEach(row -> counts.put(row.get(0), (Long) requireNonNull(row.get(1))));
    return counts;
  }

  /** Reads again the files that are as they were taken, and compares their rows. */
  public Verification verify() {
    FileTable table = stored.orElseThrow();
    Intake intake = intake(table.columns());
    Arrivals arrivals = Arrivals.find(source, taken(), intake, run.settling());
    Set<String> files =
        arrivals.present().keySet().stream()
            .filter(
                file ->
                    taken().files().containsKey(file)
                        && !arrivals.fresh().contains(file)
                        && !taken().takenBack().contains(file))
            .collect(toCollection(TreeSet::new));
    Plan wrong =
        Weighted.of(rows(read(files, arrivals, intake), table.columns(), files, arrivals))
            .minus(Weighted.of(table.rowsOf(files)))
            .consolidate()
            .plan();
    return new Verification(
        name,
        files.size() + " of " + Words.count(taken().files().size(), "file"),
        counts(wrong).keySet().stream()
            .map(
                file ->
                    new Problem(
                        name + " does not have just the rows of " + file,
                        "varve refresh --full " + name))
            .toList());
  }
}
