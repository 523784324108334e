package io.varve.history;

import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.files.InputFile;
import io.varve.history.Loading.Precedence;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leaves one row for each key of a snapshot: equal rows count once, precedence decides between
 * others, and rows that still differ are a conflict.
 */
final class Duplicates {
  private static final int KEYS_SHOWN = 5;
  private static final String COUNT = "(count)";
  private static final String RANK = "(rank)";

  private final Shape shape;
  private final @Nullable Precedence precedence;
  private final Session session;
  private final Problems problems;

  Duplicates(Shape shape, @Nullable Precedence precedence, Session session, Problems problems) {
    this.shape = shape;
    this.precedence = precedence;
    this.session = session;
    this.problems = problems;
  }

  /**
   * The data columns of one row a key; or nothing, if there are conflicts, which are then noted.
   */
  Optional<Population> resolve(Population snapshot, String source) {
    Plan rows = snapshot.rows();
    Plan.Held repeated = session.hold(repeatedKeys(rows, shape.key()));
    Plan.Held candidates =
        session.hold(winners(rows.joinMatching(Plan.Join.Kind.SEMI, repeated, shape.key())));
    Weighted distinct = Weighted.of(candidates.select(shape.dataNames())).consolidate();
    Plan.Held resolved = session.hold(distinct.plan().select(shape.dataNames()));
    Plan single =
        rows.joinMatching(Plan.Join.Kind.ANTI, repeated, shape.key()).select(shape.dataNames());
    Population result =
        Population.union(
            List.of(
                new Population(single, session.count(single), snapshot.held()),
                new Population(
                    resolved, resolved.rows(), List.of(repeated, candidates, resolved))));
    if (resolved.rows() == repeated.rows()) {
      return Optional.of(result);
    }
    report(repeatedKeys(resolved, shape.key()), candidates, source);
    result.release(session);
    return Optional.empty();
  }

  /** The keys that more than one row has. */
  static Plan repeatedKeys(Plan rows, List<String> key) {
    Plan counted = rows.groupBy(key, Aggregation.count(COUNT));
    return counted.filter(Expr.of(1).lessThan(counted.ref(COUNT))).select(key);
  }

  private Plan winners(Plan rows) {
    if (precedence == null || !rows.scope().has(precedence.column())) {
      return rows;
    }
    Expr value = rows.ref(precedence.column());
    // Untyped cells are text, but nobody means revision 9 to beat revision 10.
    List<Expr> criteria =
        value.type().equals(Type.STRING)
            ? List.of(new Expr.Cast(value, new Type.Decimal(38, 10), true), value)
            : List.of(value);
    boolean highestFirst = !precedence.ascending();
    List<SortKey> order =
        criteria.stream().map(each -> new SortKey(each, highestFirst, false)).toList();
    Plan ranked = rows.window(shape.key(), order, WindowCall.rank(RANK));
    return ranked.filter(ranked.ref(RANK).equalTo(Expr.of(1)));
  }

  private void report(Plan conflicts, Plan candidates, String source) {
    long total = session.count(conflicts);
    String next =
        precedence == null
            ? "add a column to --key, or say which row wins: --precedence COLUMN, or --precedence _line for the last"
            : "correct the file: "
                + precedence.column()
                + " is the same in both, so it does not decide";
    for (Row key : session.query(conflicts.sortBy(shape.key()).limit(KEYS_SHOWN)).toList()) {
      List<Expr> same = new ArrayList<>();
      key.columns()
          .forEach(
              c ->
                  same.add(
                      candidates
                          .ref(c.name())
                          .matches(new Expr.Literal(key.get(c.name()), c.type()))));
      problems.data(
          source
              + " has rows that differ for "
              + shape.keyOf(key)
              + ": "
              + difference(candidates.filter(Expr.all(same))),
          next);
    }
    if (total > KEYS_SHOWN) {
      problems.data(
          source + " has rows that differ for " + Words.count(total - KEYS_SHOWN, "more key"),
          next);
    }
  }

  /** The first row of one key, against the first that is not like it. */
  private String difference(Plan rows) {
    boolean located = rows.scope().has(InputFile.LINE);
    try (Rows ordered =
        session.query(located ? rows.sortBy(List.of(Arrival.FILE, InputFile.LINE)) : rows)) {
      Iterator<Row> each = ordered.iterator();
      Row first = each.next();
      while (true) {
        Row other = each.next();
        for (int i = 0; i < shape.data().size(); i++) {
          if (!Objects.equals(first.get(i), other.get(i))) {
            boolean oneFile =
                !located || Objects.equals(first.get(Arrival.FILE), other.get(Arrival.FILE));
            return shape.data().get(i).name()
                + " is "
                + cell(first, i, located, oneFile)
                + " and "
                + cell(other, i, located, oneFile);
          }
        }
      }
    }
  }

  private static String cell(Row row, int column, boolean located, boolean oneFile) {
    return (row.get(column) == null ? "NULL" : "'" + row.text(column) + "'")
        + (located ? " on line " + row.get(InputFile.LINE) : "")
        + (oneFile ? "" : " of " + row.get(Arrival.FILE));
  }
}
