package io.varve.files;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a plan's columns other types, exactly or not at all. The engine's own casts round and
 * guess, so they only widen; other cells pass through the converters of text files.
 */
public final class Conversion {
  private static final String NUMBER = "(row)";

  /** A session cannot load while it streams, so cells come to Java in pages of about this many. */
  private static final int PAGE_CELLS = 400_000;

  private final Session session;
  private final Plan rows;
  private final String number;
  private final List<Converter> converters;

  private Conversion(
      Session session, Plan rows, String number, List<Column> converted, ReadOptions options) {
    this.session = session;
    this.rows = rows;
    this.number = number;
    this.converters = converted.stream().map(column -> new Converter(column, options)).toList();
  }

  /**
   * The wanted columns, each found by name or else NULL, of the rows in which all convert.
   *
   * @param source what problems call the rows
   */
  public static Contents of(
      Session session, Plan rows, List<Column> wanted, ReadOptions options, String source) {
    if (converted(rows, wanted, options).isEmpty()) {
      return new Contents(rows.conformTo(wanted), session.count(rows), List.of(), List.of());
    }
    Plan.Held numbered =
        session.hold(rows.window(List.of(), List.of(), WindowCall.rowNumber(NUMBER)));
    Contents contents =
        ofNumbered(
            session,
            numbered,
            NUMBER,
            numbered.rows(),
            wanted,
            options,
            () -> new BadRows(source, ""));
    List<Plan.Held> held = new ArrayList<>(contents.held());
    held.add(numbered);
    return new Contents(contents.rows(), contents.count(), contents.problems(), held);
  }

  /** The same for rows that the column {@code number} counts from 1 to {@code count}. */
  static Contents ofNumbered(
      Session session,
      Plan rows,
      String number,
      long count,
      List<Column> wanted,
      ReadOptions options,
      Supplier<BadRows> noBadRows) {
    List<Column> converted = converted(rows, wanted, options);
    if (converted.isEmpty()) {
      return new Contents(rows.conformTo(wanted), count, List.of(), List.of());
    }
    Conversion conversion = new Conversion(session, rows, number, converted, options);
    while (true) {
      BadRows bad = noBadRows.get();
      List<Plan.Held> pages = conversion.pages(count, bad);
      if (!Converter.takeRevisions(conversion.converters)) {
        // A name finds the first column that has it, which is the converted one.
        Plan joined =
            Plan.union(pages)
                .join(Plan.Join.Kind.INNER, rows, (l, r) -> l.ref(number).equalTo(r.ref(number)));
        long good = pages.stream().mapToLong(Plan.Held::rows).sum();
        return new Contents(joined.conformTo(wanted), good, bad.problems(), pages);
      }
      pages.forEach(session::release);
    }
  }

  private static List<Column> converted(Plan rows, List<Column> wanted, ReadOptions options) {
    Scope scope = rows.scope();
    return wanted.stream()
        .filter(column -> scope.has(column.name()))
        .filter(column -> !widens(scope.ref(column.name()).type(), column.type(), options))
        .toList();
  }

  private static boolean widens(Type from, Type to, ReadOptions options) {
    return (from.equals(Type.TIMESTAMP_NTZ) && to.equals(Type.TIMESTAMP))
        ? options.timeZone().normalized().equals(ZoneOffset.UTC)
        : Types.widest(from, to).equals(Optional.of(to));
  }

  /** The converted columns and the number of each good row. There is always a page. */
  private List<Plan.Held> pages(long count, BadRows bad) {
    List<Column> columns = new ArrayList<>(converters.stream().map(Converter::column).toList());
    columns.add(new Column(number, Type.BIGINT));
    Plan cells = rows.select(columns.stream().map(Column::name).toList());
    Expr at = cells.ref(number);
    int size = PAGE_CELLS / columns.size();
    List<Plan.Held> pages = new ArrayList<>();
    for (long done = 0; done == 0 || done < count; done += size) {
      Plan page = cells.filter(Expr.of(done).lessThan(at).and(at.atMost(Expr.of(done + size))));
      List<Row> read = session.query(page.sortBy(List.of(number))).toList();
      pages.add(session.load(columns, sink -> read.forEach(row -> convert(row, sink, bad))));
    }
    return pages;
  }

  private void convert(Row row, RowSink sink, BadRows bad) {
    @Nullable Object[] values = new Object[converters.size() + 1];
    long at = (Long) requireNonNull(row.get(converters.size()));
    values[converters.size()] = at;
    boolean good = true;
    for (int i = 0; i < converters.size(); i++) {
      values[i] = converters.get(i).of(row, i);
      if (values[i] instanceof Fault fault) {
        bad.add(at, converters.get(i).column().name(), String.valueOf(row.text(i)), fault);
        good = false;
      }
    }
    if (good) {
      sink.add(values);
    }
  }
}
