package io.varve.files;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.files.convert.Converter;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.NestedFunction;
import io.varve.plan.NestedTypes;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a plan's columns other types, exactly or not at all. The engine's own casts round and
 * guess, so they only widen; other cells pass through the converters of text files.
 */
public final class Conversion {
  private static final String NUMBER = "(number)";
  private static final Column KEY_UNREADABLE = new Column("(key unreadable)", Type.BOOLEAN);

  /** A session cannot load while it streams, so cells come to Java in pages of about this many. */
  private static final int PAGE_CELLS = 400_000;

  /** Rows that the column {@code number} counts from 1 to {@code count}. */
  record Numbered(Plan rows, String number, long count) {}

  private final Session session;
  private final Numbered source;
  private final List<Column> wanted;
  private final List<String> key;
  private final ReadOptions options;
  private final List<Converter> converters;
  private final List<Plan.Materialized> held = new ArrayList<>();

  /**
   * Prepares one conversion.
   *
   * @param key a row in which all of these are NULL is a bad row
   */
  Conversion(
      Session session,
      Numbered source,
      List<Column> wanted,
      List<String> key,
      ReadOptions options) {
    this.session = session;
    this.source = source;
    this.wanted = wanted;
    this.key = key;
    this.options = options;
    this.converters =
        converted(source.rows(), wanted, options).stream()
            .map(column -> new Converter(column, options))
            .toList();
  }

  /** As the other {@code of}, for rows without a key. */
  public static Contents of(
      Session session, Plan rows, List<Column> wanted, ReadOptions options, String source) {
    return of(session, rows, wanted, List.of(), options, source);
  }

  /**
   * The wanted columns, each found by name or else NULL, of the rows in which all convert.
   *
   * @param key a row in which all of these are NULL is a bad row
   * @param source what problems call the rows
   */
  public static Contents of(
      Session session,
      Plan rows,
      List<Column> wanted,
      List<String> key,
      ReadOptions options,
      String source) {
    if (converted(rows, wanted, options).isEmpty()) {
      Plan widened = widened(rows, wanted);
      if (key.isEmpty() || session.count(widened.filter(keyless(widened, key))) == 0) {
        return new Contents(widened, session.count(rows), List.of(), List.of());
      }
    }
    Plan.Materialized numbered =
        session.materialize(rows.window(List.of(), List.of(), WindowCall.rowNumber(NUMBER)));
    Conversion conversion =
        new Conversion(
            session, new Numbered(numbered, NUMBER, numbered.rows()), wanted, key, options);
    conversion.held.add(numbered);
    return conversion.run(() -> new BadRows(source, "", options));
  }

  /** The wanted columns that need more than widening. */
  static List<Column> converted(Plan rows, List<Column> wanted, ReadOptions options) {
    Scope scope = rows.scope();
    return wanted.stream()
        .filter(column -> scope.has(column.name()))
        .filter(column -> !widens(scope.ref(column.name()).type(), column.type(), options))
        .toList();
  }

  private static boolean widens(Type from, Type to, ReadOptions options) {
    return (from.equals(Type.TIMESTAMP_NTZ) && to.equals(Type.TIMESTAMP))
        ? options.timeZone().normalized().equals(ZoneOffset.UTC)
        : NestedTypes.widens(from, to);
  }

  /** As {@link Plan#conformTo}, which would match the fields of structs by their position. */
  private static Plan widened(Plan rows, List<Column> wanted) {
    Scope row = rows.scope();
    Named[] nested =
        wanted.stream()
            .filter(
                column ->
                    Types.isNested(column.type())
                        && row.has(column.name())
                        && !row.ref(column.name()).type().equals(column.type()))
            .filter(column -> NestedTypes.widens(row.ref(column.name()).type(), column.type()))
            .map(
                column ->
                    new Expr.Call(
                            NestedFunction.WIDEN_BY_NAME,
                            List.of(row.ref(column.name())),
                            column.type())
                        .as(column.name()))
            .toArray(Named[]::new);
    // A name finds the first column that has it.
    return (nested.length == 0
            ? rows
            : rows.project(Stream.concat(Stream.of(nested), row.named().stream()).toList()))
        .conformTo(wanted);
  }

  private static Expr keyless(Plan rows, List<String> key) {
    return key.isEmpty()
        ? Expr.of(false)
        : Expr.all(key.stream().map(name -> rows.ref(name).isNull()).toList());
  }

  Contents run(Supplier<BadRows> noBadRows) {
    if (converters.isEmpty()) {
      return sort(source.rows(), source.count(), noBadRows.get());
    }
    List<Column> columns = new ArrayList<>(converters.stream().map(Converter::column).toList());
    Plan cells = source.rows().select(withNumber(columns.stream().map(Column::name)));
    columns.addAll(List.of(number(), Contents.REASON, KEY_UNREADABLE));
    while (true) {
      BadRows bad = noBadRows.get();
      List<Plan.Materialized> pages = pages(cells, columns, (row, sink) -> convert(row, sink, bad));
      if (!Converter.takeRevisions(converters)) {
        held.addAll(pages);
        // A name finds the first column that has it, which is the converted one.
        Plan joined = join(Plan.Join.Kind.INNER, Plan.union(pages), source.rows());
        return sort(joined, pages.stream().mapToLong(Plan.Materialized::rows).sum(), bad);
      }
      pages.forEach(session::release);
    }
  }

  private void convert(Row row, RowSink sink, BadRows bad) {
    int size = converters.size();
    @Nullable Object[] values = new Object[size + 3];
    long at = (Long) requireNonNull(row.get(size));
    boolean good = true;
    boolean keyUnreadable = false;
    for (int i = 0; i < size; i++) {
      values[i] = converters.get(i).of(row, i);
      if (values[i] instanceof Fault fault) {
        String name = converters.get(i).column().name();
        bad.add(at, name, String.valueOf(row.text(i)), fault);
        values[i] = null;
        good = false;
        keyUnreadable |= key.stream().anyMatch(name::equalsIgnoreCase);
      }
    }
    values[size] = at;
    values[size + 1] = good ? null : bad.takeReason();
    values[size + 2] = keyUnreadable;
    if (good || values[size + 1] != null) {
      sink.add(values);
    }
  }

  /** Tells the good rows from those with a reason, and those without a key. */
  private Contents sort(Plan converted, long count, BadRows bad) {
    List<Column> columns = new ArrayList<>(wanted);
    Stream.of(number(), Contents.REASON, KEY_UNREADABLE)
        .filter(column -> !wanted.contains(column))
        .forEach(columns::add);
    Plan typed = widened(converted, columns);
    Expr isBad = typed.ref(Contents.REASON.name()).isNotNull().or(keyless(typed, key));
    // For a Parquet file that needs no converting, its statistics usually answer this.
    boolean possible = !key.isEmpty() || bad.rejected() > 0;
    long badRows = possible ? session.count(typed.filter(isBad)) : 0;
    if (badRows == 0) {
      return new Contents(widened(converted, wanted), count, bad.problems(), held);
    }
    Optional<Plan> rejected = Optional.empty();
    if (options.rejectBadRows()) {
      rejected = Optional.of(rejects(typed.filter(isBad)));
    } else {
      List<String> number = List.of(source.number());
      Plan first = typed.filter(isBad).select(number).sortBy(number).limit(BadRows.EXAMPLES);
      bad.addAll(
          session.query(first).toList().stream()
              .map(row -> (Long) requireNonNull(row.get(0)))
              .toList(),
          badRows,
          Fault.noKey(key, options.syntax()));
    }
    Plan good = typed.filter(isBad.not()).conformTo(wanted);
    return new Contents(good, count - badRows, bad.problems(), held, rejected, Optional.empty());
  }

  private Plan rejects(Plan bad) {
    Stream<String> names =
        source.rows().scope().names().stream().filter(name -> !name.equals(source.number()));
    Plan.Materialized cells =
        session.materialize(
            join(Plan.Join.Kind.SEMI, source.rows().select(withNumber(names)), bad));
    List<Plan.Materialized> spelled =
        pages(cells, List.of(number(), Contents.ROW), Conversion::spell);
    session.release(cells);
    held.addAll(spelled);

    Expr unreadable = bad.ref(KEY_UNREADABLE.name()).matches(Expr.of(true));
    Expr noKey = Expr.of(BadRows.sentence("", "", Fault.noKey(key, options.syntax())));
    List<Named> outputs = new ArrayList<>();
    for (String name : bad.scope().names()) {
      Expr value = bad.ref(name);
      if (key.stream().anyMatch(name::equalsIgnoreCase)) {
        value = new Expr.If(unreadable, Expr.nullOf(value.type()), value);
      }
      outputs.add((name.equals(Contents.REASON.name()) ? value.orElse(noKey) : value).as(name));
    }
    Plan joined = join(Plan.Join.Kind.INNER, bad.project(outputs), Plan.union(spelled));
    return Rejects.among(joined, source.number(), wanted);
  }

  private static void spell(Row row, RowSink sink) {
    int last = row.columns().size() - 1;
    Map<String, @Nullable String> cells = new LinkedHashMap<>();
    for (int i = 0; i < last; i++) {
      cells.put(row.columns().get(i).name(), row.text(i));
    }
    sink.add(new @Nullable Object[] {row.get(last), Rejects.json(cells)});
  }

  /** Passes numbered rows through Java, in order. There is always a page. */
  private List<Plan.Materialized> pages(
      Plan rows, List<Column> result, BiConsumer<Row, RowSink> each) {
    Expr at = rows.ref(source.number());
    long size = PAGE_CELLS / rows.columns().size();
    if (rows instanceof Plan.Materialized few && few.rows() <= size) {
      size = Math.max(size, source.count());
    }
    List<Plan.Materialized> pages = new ArrayList<>();
    for (long done = 0; done == 0 || done < source.count(); done += size) {
      Plan page = rows.filter(Expr.of(done).lessThan(at).and(at.atMost(Expr.of(done + size))));
      List<Row> read = session.query(page.sortBy(List.of(source.number()))).toList();
      pages.add(session.load(result, sink -> read.forEach(row -> each.accept(row, sink))));
    }
    return pages;
  }

  private Plan join(Plan.Join.Kind kind, Plan left, Plan right) {
    return left.join(kind, right, (l, r) -> l.ref(source.number()).equalTo(r.ref(source.number())));
  }

  private Column number() {
    return new Column(source.number(), Type.BIGINT);
  }

  private List<String> withNumber(Stream<String> names) {
    return Stream.concat(names, Stream.of(source.number())).toList();
  }
}
