package io.varve.statement;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Expr;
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
import io.varve.table.write.Layout;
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
  private final Defaults defaults;

  RowChanges(Write write) {
    this.write = write;
    this.columns = write.base().columns();
    this.defaults = new Defaults(write);
  }

  /** {@code t + query}. */
  long insert(Statement.Insert insert) {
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
        named.isEmpty() ? IntStream.range(0, wanted).boxed().toList() : positions(named);
    List<Expr> values = new ArrayList<>();
    for (int position = 0; position < columns.size(); position++) {
      int given = positions.indexOf(position);
      values.add(
          given < 0
              ? defaults.of(columns.get(position))
              : stored(query.scope().ref(given), position, start));
    }
    Plan rows = project(query, values);
    if (insert.overwrite()) {
      long added = write.transaction().overwrite(write.session(), rows, Layout.plain()).rowsAdded();
      write.commit("OVERWRITE");
      return added;
    }
    return committed(write.insert(rows).rowsAdded(), "WRITE");
  }

  /** The word DEFAULT is a keyword only where it names no column of what the query reads. */
  private Plan query(Statement.Insert insert) {
    try {
      return write.query(insert.query());
    } catch (VarveException e) {
      List<Column> targets =
          insert.columns().isEmpty()
              ? columns
              : positions(insert.columns()).stream().map(columns::get).toList();
      Query replaced =
          insert.byName()
              ? insert.query()
              : insert.query().accept(new DefaultKeyword(defaults, targets));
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
    List<Assignment> assignments = update.assignments();
    List<Integer> positions = positions(assignments.stream().map(Assignment::column).toList());
    Plan.Materialized matched = write.session().materialize(select(update.target(), assignments));
    List<Expr> before =
        IntStream.range(0, columns.size()).<Expr>mapToObj(matched.scope()::ref).toList();
    List<Expr> after = new ArrayList<>(before);
    for (int i = 0; i < assignments.size(); i++) {
      after.set(
          positions.get(i),
          stored(
              matched.scope().ref(columns.size() + i),
              positions.get(i),
              assignments.get(i).column()));
    }
    write.apply(
        Weighted.of(project(matched, after)).minus(Weighted.of(project(matched, before))),
        OF_STORED_ROWS);
    return committed(matched.rows(), "UPDATE");
  }

  /** The target's rows, each followed by the assignments' values. */
  private Plan select(Target target, List<Assignment> assignments) {
    Token start = target.table().at();
    List<SelectItem> items = new ArrayList<>(List.of(SelectItem.star(start)));
    assignments.forEach(assignment -> items.add(new SelectItem(value(assignment))));
    return write.query(new Query.Select(start, items, Optional.of(target.table()), target.where()));
  }

  private Expression value(Assignment assignment) {
    Expression value = assignment.value();
    if (value instanceof Expression.Star
        || (value instanceof Expression.Call call && call.isGenerator())) {
      throw value
          .at()
          .error(
              value.at().text() + " is not one value",
              "assign a single value to " + assignment.column().value());
    } else if (!DefaultKeyword.is(value)
        || columns.stream().anyMatch(column -> value.at().is(column.name()))) {
      return value;
    }
    return new Expression.Literal(
        value.at(), defaults.of(columns.get(positions(List.of(assignment.column())).get(0))));
  }

  private List<Integer> positions(List<Token> names) {
    List<String> all = new Scope(columns, 0).names();
    List<Integer> positions = new ArrayList<>();
    for (Token name : names) {
      int position =
          IntStream.range(0, all.size())
              .filter(i -> all.get(i).equalsIgnoreCase(name.value()))
              .findFirst()
              .orElseThrow(
                  () ->
                      name.error(
                          write.name() + " has no column " + name.value(),
                          "choose from " + String.join(", ", all)));
      if (positions.contains(position)) {
        throw name.error(name.value() + " is given twice", "give it once");
      }
      positions.add(position);
    }
    return positions;
  }

  private Expr stored(Expr value, int position, Token place) {
    Column column = columns.get(position);
    try {
      return Functions.cast(value, column.type(), false);
    } catch (VarveException e) {
      throw place.error(
          "the column " + column + " cannot take a value of type " + value.type(),
          "convert the value in the query");
    }
  }

  private Plan project(Plan input, List<Expr> values) {
    return input.project(
        IntStream.range(0, columns.size())
            .mapToObj(i -> values.get(i).as(columns.get(i).name()))
            .toList());
  }

  private long committed(long rows, String operation) {
    if (rows > 0) {
      write.commit(operation);
    }
    return rows;
  }
}
