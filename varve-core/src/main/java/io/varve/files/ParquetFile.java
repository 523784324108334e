package io.varve.files;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Location;
import io.varve.Problem;
import io.varve.Rows;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.files.convert.TypeSuggestion;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Limits;
import io.varve.files.records.Header;
import io.varve.files.records.HeaderNames;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.roaringbitmap.RoaringBitmap;

/**
 * A Parquet file. The engine reads it where it lies, and Java sees only cells that need converting.
 */
final class ParquetFile implements InputFile {
  private final Location path;
  private final ReadOptions options;
  private final Session opener;
  private final ParquetFooter footer;
  private final HeaderNames naming;

  /** By Varve's name, each column that has a type, as the file stores it. */
  private final Map<String, Column> stored = new LinkedHashMap<>();

  ParquetFile(Location path, ReadOptions options, List<String> required, Session session) {
    this.path = path;
    this.options = options;
    this.opener = session;
    footer = reading(() -> session.describe(path));
    if (footer.names().size() > Limits.COLUMNS) {
      throw VarveException.data(
          path + " has more than " + Limits.COLUMNS + " columns", "leave some out of the file");
    }
    naming = new HeaderNames(footer.names(), options);
    List<Problem> problems = new ArrayList<>(naming.problems(path.toString(), required));
    for (int position : naming.unnamed()) {
      problems.add(
          new Problem(
              "%s: column %s has no name".formatted(path, position + 1), naming.nameIt(position)));
    }
    Map<String, Column> typed = new HashMap<>();
    footer.columns().forEach(column -> typed.put(column.name(), column));
    for (String name : naming.names()) {
      String own = footer.names().get(naming.position(name));
      if (typed.containsKey(own)) {
        stored.put(name, typed.get(own));
      } else if (footer.unsupported().containsKey(own)) {
        problems.add(
            new Problem(
                "%s: column %s is %s, which no Delta type holds"
                    .formatted(path, name, footer.unsupported().get(own)),
                "write it as another type, or " + naming.leaveOut(name)));
      }
    }
    if (!problems.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, problems, null);
    }
  }

  @Override
  public Location path() {
    return path;
  }

  @Override
  public List<Header> headers() {
    return naming.names().stream().map(name -> new Header(name, offered(name))).toList();
  }

  private Optional<Type> offered(String name) {
    return Optional.ofNullable(stored.get(name))
        .map(column -> column.type().equals(Type.TIMESTAMP_NTZ) ? Type.TIMESTAMP : column.type());
  }

  @Override
  public Type timeType(String column) {
    Type type = offered(column).orElse(Type.DATE);
    if (type.equals(Type.DATE) || type.equals(Type.TIMESTAMP)) {
      return type;
    }
    Plan values = scan(List.of(column)).groupBy(List.of(column));
    return reading(
        () -> {
          try (Rows rows = opener.query(values)) {
            return TypeSuggestion.timeType(
                StreamSupport.stream(rows.spliterator(), false).map(row -> row.text(0)), options);
          }
        });
  }

  @Override
  public Contents read(Session session, List<Column> wanted, List<String> key) {
    List<Column> columns = new ArrayList<>(wanted);
    columns.add(new Column(LINE, Type.BIGINT));
    // A rejected row is kept whole, with the columns that are not wanted.
    Stream<String> names =
        options.rejectBadRows() ? naming.names().stream() : wanted.stream().map(Column::name);
    Plan rows = scan(names.filter(stored::containsKey).toList());
    Conversion.Numbered source = new Conversion.Numbered(rows, LINE, footer.rows());
    return reading(
        () -> new Conversion(session, source, columns, key, options).run(this::noBadRows));
  }

  @Override
  public Object layout() {
    return List.of(naming.names(), stored);
  }

  @Override
  public Optional<Contents> readAll(
      List<InputFile> alike, Session session, List<Column> wanted, List<String> key) {
    List<ScanFile> files =
        IntStream.range(0, alike.size())
            .mapToObj(
                i ->
                    new ScanFile(
                        alike.get(i).path(), List.of(Expr.of(i)), new RoaringBitmap(), false))
            .toList();
    Plan rows =
        scan(
            files,
            wanted.stream().map(Column::name).filter(stored::containsKey).toList(),
            List.of(MEMBER));
    // Each file settles for itself how its texts spell dates and numbers.
    if (Conversion.converted(rows, wanted, options).stream()
        .map(column -> rows.ref(column.name()).type())
        .anyMatch(type -> type.equals(Type.STRING) || type.equals(Type.BINARY))) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>(wanted);
    columns.addAll(List.of(new Column(LINE, Type.BIGINT), MEMBER));
    Contents all = Conversion.of(session, rows, columns, key, options.failingOnBadRows(), "");
    if (!all.problems().isEmpty()) {
      all.held().forEach(session::release);
      return Optional.empty();
    }
    return Optional.of(all);
  }

  private Plan scan(List<String> names) {
    return scan(List.of(ScanFile.whole(path)), names, List.of());
  }

  private Plan scan(List<ScanFile> files, List<String> names, List<Column> constants) {
    List<Column> columns = names.stream().map(name -> requireNonNull(stored.get(name))).toList();
    Plan scan = new Plan.Scan(files, columns, constants, true);
    Scope scope = scan.scope();
    List<Named> outputs = new ArrayList<>();
    for (String name : names) {
      outputs.add(scope.ref(outputs.size()).as(name));
    }
    constants.forEach(column -> outputs.add(scope.ref(outputs.size()).as(column.name())));
    Expr position = scope.ref(outputs.size());
    outputs.add(new Expr.Call(Operator.ADD, List.of(position, Expr.of(1)), Type.BIGINT).as(LINE));
    return scan.project(outputs);
  }

  @Override
  public void requireIntact(Session session) {
    session.release(reading(() -> session.materialize(scan(List.copyOf(stored.keySet())))));
  }

  private BadRows noBadRows() {
    return new BadRows(path.toString(), "row", options);
  }

  /** The file's writer chose its types. */
  @Override
  public Map<String, Type> suggestTypes() {
    return Map.of();
  }

  private <T> T reading(Supplier<T> work) {
    try {
      return work.get();
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      Problem problem =
          new Problem(
              path + " cannot be read as Parquet: " + e.problems().get(0).fact(),
              "if it is cut short or damaged, copy or export it again");
      throw new VarveException(VarveException.Kind.DATA, List.of(problem), e);
    }
  }
}
