package io.varve.statement;

import io.varve.Column;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.Assignment;
import io.varve.sql.syntax.Statement.Target;
import io.varve.sql.syntax.TableReference;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** DML as Z-sets. Each method returns how many rows it concerned; if none, it makes no commit. */
final class RowChanges {
  private static final Layout OF_STORED_ROWS = Layout.plain().removingStoredRows();

  private final Write write;
  private final List<Column> columns;
  private final Assignments assignments;

  RowChanges(Write write) {
    this.write = write;
    this.columns = write.base().columns();
    this.assignments = new Assignments(write, columns);
  }

  /** {@code t + query}. */
  long insert(Statement.Insert insert) {
    Plan rows = rows(insert);
    if (insert.overwrite()) {
      long added = write.transaction().overwrite(write.session(), rows, Layout.plain()).rowsAdded();
      write.commit("OVERWRITE");
      return added;
    }
    return committed(write.insert(rows).rowsAdded(), "WRITE");
  }

  /** {@code t − σ(t) + query}, where each row of the query must meet the condition. */
  long replaceWhere(Statement.ReplaceWhere replace) {
    Target target = replace.target();
    Token at = target.table().at();
    Plan.Materialized rows = write.session().materialize(rows(replace.insert()));
    Expression outside =
        new Expression.Not(at, new Expression.IsTruth(at, target.where().orElseThrow(), true));
    TableReference added =
        new TableReference.Aliased(
            new TableReference.Computed(at, rows),
            target.table().qualifier().orElseThrow(),
            List.of());
    List<Row> strays =
        write
            .session()
            .query(
                select(new Target(target.name(), added, Optional.of(outside)), List.of()).limit(1))
            .toList();
    if (!strays.isEmpty()) {
      throw VarveException.data(
          "a new row of "
              + write.name()
              + " does not meet the condition of REPLACE WHERE: "
              + Words.row(strays.get(0))
              + "; nothing was written",
          "filter the query by that condition, or widen it");
    }
    RowCounts applied =
        write.apply(
            Weighted.of(rows).minus(Weighted.of(select(target, List.of()).conformTo(columns))),
            OF_STORED_ROWS);
    committed(applied.rowsAdded() + applied.rowsRemoved(), "REPLACE WHERE");
    return rows.rows();
  }

  private Plan rows(Statement.Insert insert) {
    Plan query = query(insert);
    Token start = insert.query().at();
    List<Token> named =
        insert.byName()
            ? query.columns().stream().map(column -> start.standingFor(column.name())).toList()
            : insert.columns();
    int wanted = named.isEmpty() ? columns.size() : named.size();
    if (query.columns().size() != wanted) {
      throw start.error(
          "the query has "
              + Words.count(query.columns().size(), "column")
              + ", and "
              + write.name()
              + " takes "
              + wanted,
          "give a value for each of "
              + String.join(
                  ", ",
                  named.isEmpty()
                      ? new Scope(columns, 0).names()
                      : named.stream().map(Token::value).toList()));
    }
    List<Integer> positions =
        named.isEmpty()
            ? IntStream.range(0, wanted).boxed().toList()
            : assignments.positions(named);
    return assignments.inserted(query, positions, start);
  }

  /** The word DEFAULT is a keyword only where it names no column of what the query reads. */
  private Plan query(Statement.Insert insert) {
    try {
      return write.query(insert.query());
    } catch (VarveException e) {
      List<Column> targets =
          insert.columns().isEmpty()
              ? columns
              : assignments.positions(insert.columns()).stream().map(columns::get).toList();
      Query replaced =
          insert.byName()
              ? insert.query()
              : insert.query().accept(new DefaultKeyword(new Defaults(write), targets));
      if (replaced.equals(insert.query())) {
        throw e;
      }
      return write.query(replaced);
    }
  }

  /** {@code t − σ(t)}. */
  long delete(Statement.Delete delete) {
    if (delete.target().where().isEmpty()) {
      return committed(
          write
              .transaction()
              .overwrite(write.session(), Plan.empty(columns), Layout.plain())
              .rowsRemoved(),
          "DELETE");
    }
    Plan rows = select(delete.target(), List.of()).conformTo(columns);
    return committed(
        write.apply(Weighted.of(rows).negate(), OF_STORED_ROWS).rowsRemoved(), "DELETE");
  }

  /** {@code t − σ(t) + set(σ(t))}. */
  long update(Statement.Update update) {
    Plan.Materialized matched =
        write.session().materialize(select(update.target(), update.assignments()));
    Plan before = matched.project(matched.scope().named().subList(0, columns.size()));
    write.apply(
        Weighted.of(assignments.applied(matched, update.assignments(), true))
            .minus(Weighted.of(before)),
        OF_STORED_ROWS);
    return committed(matched.rows(), "UPDATE");
  }

  /** The target's rows, each followed by the assignments' values. */
  private Plan select(Target target, List<Assignment> given) {
    Token start = target.table().at();
    List<SelectItem> items = new ArrayList<>(List.of(SelectItem.star(start)));
    items.addAll(assignments.items(given));
    return write.query(new Query.Select(start, items, Optional.of(target.table()), target.where()));
  }

  private long committed(long rows, String operation) {
    if (rows > 0) {
      write.commit(operation);
    }
    return rows;
  }
}
