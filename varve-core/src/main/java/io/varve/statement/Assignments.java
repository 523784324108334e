package io.varve.statement;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.Statement.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Gives values to a table's columns, for INSERT, UPDATE and MERGE. */
final class Assignments {
  private final Write write;
  private final List<Column> columns;
  private final Defaults defaults;

  Assignments(Write write, List<Column> columns) {
    this.write = write;
    this.columns = columns;
    defaults = new Defaults(write);
  }

  /** The select list that computes the values. */
  List<SelectItem> items(List<Assignment> assignments) {
    return assignments.stream().map(assignment -> new SelectItem(value(assignment))).toList();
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

  /**
   * The table's rows, from some whose last columns are the {@link #items}.
   *
   * @param updates whether their first columns are the table's rows so far. Otherwise a column
   *     without a value takes its default
   */
  Plan applied(Plan rows, List<Assignment> assignments, boolean updates) {
    List<Token> names = assignments.stream().map(Assignment::column).toList();
    Scope row = rows.scope();
    int first = row.columns().size() - names.size();
    return project(
        rows,
        positions(names),
        given -> Map.entry(row.ref(first + given), names.get(given)),
        position ->
            !updates
                ? defaults.of(columns.get(position))
                : position < first ? row.ref(position) : Expr.nullOf(columns.get(position).type()));
  }

  /** The table's rows, from some that have a value for each of these positions. */
  Plan inserted(Plan rows, List<Integer> positions, Token at) {
    Scope row = rows.scope();
    return project(
        rows,
        positions,
        given -> Map.entry(row.ref(given), at),
        position -> defaults.of(columns.get(position)));
  }

  private Plan project(
      Plan rows,
      List<Integer> positions,
      IntFunction<Map.Entry<Expr, Token>> given,
      IntFunction<Expr> otherwise) {
    List<Named> outputs = new ArrayList<>();
    for (Column column : columns) {
      int index = positions.indexOf(outputs.size());
      outputs.add(
          (index < 0
                  ? otherwise.apply(outputs.size())
                  : stored(given.apply(index).getKey(), column, given.apply(index).getValue()))
              .as(column.name()));
    }
    return rows.project(outputs);
  }

  List<Integer> positions(List<Token> names) {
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

  private static Expr stored(Expr value, Column column, Token place) {
    try {
      return Functions.cast(value, column.type(), false);
    } catch (VarveException e) {
      throw place.error(
          "the column " + column + " cannot take a value of type " + value.type(),
          "convert the value in the query");
    }
  }
}
