package io.varve.view;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.table.TableVersion;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Columns whose values no two rows of a view may share. As in SQL, a key with a NULL equals no
 * other.
 */
record UniqueKey(List<String> columns) {
  private static final String ROWS = "(rows)";
  private static final String ADDED = "(added)";

  static UniqueKey of(String list, List<Column> of) {
    Scope row = new Scope(of, 0);
    List<Token> tokens = Lexer.tokens(list);
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i += 2) {
      Token token = tokens.get(i);
      String name =
          row.names().stream()
              .filter(token.value()::equalsIgnoreCase)
              .findFirst()
              .filter(unused -> token.isName())
              .orElseThrow(
                  () ->
                      VarveException.usage(
                          "there is no column " + token.text(),
                          "name some of " + Words.some(row.names())));
      if ((i + 1 < tokens.size() && !tokens.get(i + 1).is(","))
          || Types.isNested(row.ref(name).type())) {
        throw VarveException.usage(
            "UNIQUE takes a list of columns that are not nested",
            "make the value a column of the view");
      }
      columns.add(name);
    }
    return new UniqueKey(columns.stream().distinct().toList());
  }

  /**
   * The keys that a change adds and that several rows have afterwards, each with the number of its
   * new rows beyond the first. Only the files within the range of the added keys are read.
   */
  Plan repeated(Weighted change, Optional<TableVersion> stored, Session session) {
    Weighted keyed =
        change.filter(
            Expr.all(columns.stream().map(name -> change.scope().ref(name).isNotNull()).toList()));
    Plan counts =
        keyed.plan().groupBy(columns, Aggregation.of(ADDED, Aggregation.Kind.SUM, keyed.weight()));
    Plan added = session.materialize(counts.filter(Expr.of(0).lessThan(counts.ref(ADDED))));
    Plan all = added.extend(added.ref(ADDED).as(ROWS));
    if (stored.isPresent() && session.count(added) > 0) {
      Plan held =
          stored
              .get()
              .scan(range(added, stored.get(), session))
              .select(columns)
              .joinMatching(Plan.Join.Kind.SEMI, added, columns)
              .groupBy(columns, Aggregation.count(ROWS));
      Plan both =
          Plan.union(
              List.of(
                  all,
                  held.extend(Expr.of(0).castTo(added.ref(ADDED).type()).as(ADDED))
                      .conformTo(all.columns())));
      all =
          both.groupBy(
              columns,
              Aggregation.of(ADDED, Aggregation.Kind.SUM, both.ref(ADDED)),
              Aggregation.of(ROWS, Aggregation.Kind.SUM, both.ref(ROWS)));
    }
    Expr extra =
        new Expr.If(
            all.ref(ROWS).equalTo(all.ref(ADDED)),
            Functions.call("-", List.of(all.ref(ADDED), Expr.of(1))),
            all.ref(ADDED));
    return all.filter(Expr.of(1).lessThan(all.ref(ROWS)))
        .project(
            Positions.concat(
                all.scope().named(columns), List.of(extra.castTo(Type.BIGINT).as(ADDED))));
  }

  private Expr range(Plan keys, TableVersion stored, Session session) {
    Expr first = keys.ref(columns.get(0));
    if (!Types.equalMeansSame(first.type())) {
      return Expr.of(true);
    }
    Row bounds =
        session.only(
            keys.groupBy(
                List.of(),
                Aggregation.of("(low)", Aggregation.Kind.MIN, first),
                Aggregation.of("(high)", Aggregation.Kind.MAX, first)));
    Expr column = new Scope(stored.columns(), 0).ref(columns.get(0));
    return new Expr.Literal(bounds.get(0), first.type())
        .atMost(column)
        .and(column.atMost(new Expr.Literal(bounds.get(1), first.type())));
  }
}
