package io.varve.statement;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Weighted;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.Assignment;
import io.varve.sql.syntax.Statement.Merge.Clause;
import io.varve.sql.syntax.TableReference;
import io.varve.table.write.Layout;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * MERGE as one Z-set. The source is evaluated once, and the target is searched once for the rows
 * that it matches.
 */
final class Merge {
  private final Write write;
  private final Statement.Merge merge;
  private final Token at;
  private final Assignments assignments;
  private final List<Column> columns;
  private final Plan.Materialized sourceRows;
  private final TableReference source;
  private final List<Weighted> change = new ArrayList<>();
  private long concerned;

  Merge(Write write, Statement.Merge merge) {
    this.write = write;
    this.merge = merge;
    at = merge.target().at();
    sourceRows = write.session().materialize(write.query(Query.Select.allOf(at, merge.source())));
    source = named(sourceRows, merge.source());
    if (merge.evolves()) {
      evolve();
    }
    columns = write.transaction().columns();
    assignments = new Assignments(write, columns);
  }

  /** Adds the source's columns that a clause assigns and the target lacks. */
  private void evolve() {
    List<Clause> setting =
        Positions.concat(merge.matched(), merge.notMatched()).stream()
            .filter(clause -> !clause.deletes())
            .toList();
    List<Column> all = new ArrayList<>(write.base().columns());
    for (Column column : sourceRows.columns()) {
      Predicate<String> same = column.name()::equalsIgnoreCase;
      if (all.stream().map(Column::name).noneMatch(same)
          && setting.stream()
              .anyMatch(
                  clause ->
                      clause.assignments().isEmpty()
                          || clause.assignments().stream()
                              .map(each -> each.column().value())
                              .anyMatch(same))) {
        all.add(column);
      }
    }
    write.transaction().addColumns(all);
    Readers.requireFit(write.name(), all, new Graph(write.pins()));
  }

  /** Returns how many rows it updated, deleted or inserted. */
  long run() {
    Plan matched =
        write.session().materialize(rowsOf(merge.target(), TableReference.Join.Kind.SEMI, source));
    TableReference target = named(matched, merge.target());
    if (!merge.matched().isEmpty() || !merge.notMatchedBySource().isEmpty()) {
      TableReference pairs = join(target, TableReference.Join.Kind.INNER, source);
      boolean onlyDeletes =
          merge.matched().size() == 1
              && merge.matched().get(0).deletes()
              && merge.matched().get(0).condition().isEmpty();
      if (!onlyDeletes) {
        requireOneMatch(pairs, matched);
      }
      apply(merge.matched(), onlyDeletes ? target : pairs, true);
    }
    apply(merge.notMatched(), join(source, TableReference.Join.Kind.ANTI, target), false);
    apply(
        merge.notMatchedBySource(),
        join(merge.target(), TableReference.Join.Kind.ANTI, source),
        true);
    if (concerned > 0) {
      write.apply(Weighted.sum(change), Layout.plain().removingStoredRows());
    }
    if (concerned > 0 || !columns.equals(write.base().columns())) {
      write.commit("MERGE");
    }
    return concerned;
  }

  private TableReference named(Plan rows, TableReference written) {
    return new TableReference.Aliased(
        new TableReference.Computed(at, rows),
        written.qualifier().orElse(at.standingFor("(source)")),
        List.of());
  }

  private TableReference join(
      TableReference left, TableReference.Join.Kind kind, TableReference right) {
    return new TableReference.Join(
        merge.on().at(), kind, left, right, false, List.of(), Optional.of(merge.on()));
  }

  private Plan rowsOf(TableReference left, TableReference.Join.Kind kind, TableReference right) {
    return repeatable(write.query(Query.Select.allOf(at, join(left, kind, right))), merge.on());
  }

  /** A condition is evaluated more than once. */
  private static Plan repeatable(Plan rows, Expression condition) {
    if (!Plans.nodes(rows).stream()
        .flatMap(node -> Plans.expressions(node).stream())
        .allMatch(Exprs::isMovable)) {
      throw condition
          .at()
          .error(
              "a condition of MERGE cannot depend on chance", "compute that value in the source");
    }
    return rows;
  }

  private void requireOneMatch(TableReference pairs, Plan matched) {
    Plan all =
        write.query(
            new Query.Select(at, List.of(targetColumns()), Optional.of(pairs), Optional.empty()));
    if (write.session().count(all) > write.session().count(matched)) {
      Weighted surplus = Weighted.of(all).minus(Weighted.of(matched)).consolidate();
      throw VarveException.data(
          "several rows of the source match one row of "
              + write.name()
              + ", such as "
              + Words.row(write.session().only(surplus.withoutWeights().limit(1)))
              + "; nothing was written",
          "leave one source row for each, such as with QUALIFY row_number() OVER (…) = 1");
    }
  }

  private SelectItem targetColumns() {
    return new SelectItem(
        new Expression.Star(at, List.of(merge.target().qualifier().orElseThrow()), List.of()));
  }

  /** Gives each clause the rows that meet its condition and none before it. */
  private void apply(List<Clause> clauses, TableReference from, boolean ofTarget) {
    List<Expression> earlier = new ArrayList<>();
    for (Clause clause : clauses) {
      List<Expression> conditions = Positions.concat(earlier, clause.condition().stream().toList());
      Optional<Expression> where =
          conditions.stream().reduce((a, b) -> new Expression.Logical(a.at(), true, List.of(a, b)));
      where.ifPresent(
          condition ->
              repeatable(
                  write.query(
                      new Query.Select(
                          at, List.of(new SelectItem(condition)), Optional.of(from), where)),
                  condition));
      List<Assignment> given =
          clause.deletes() || !clause.assignments().isEmpty()
              ? clause.assignments()
              : fromSource(clause);
      Plan.Materialized rows =
          write
              .session()
              .materialize(
                  write.query(
                      new Query.Select(
                          at,
                          Positions.concat(
                              ofTarget ? List.of(targetColumns()) : List.of(),
                              assignments.items(given)),
                          Optional.of(from),
                          where)));
      concerned += rows.rows();
      Optional<Plan> old =
          ofTarget
              ? Optional.of(
                  rows.project(rows.scope().named().subList(0, write.base().columns().size()))
                      .conformTo(columns))
              : Optional.empty();
      old.ifPresent(removed -> change.add(Weighted.of(removed).negate()));
      if (!clause.deletes()) {
        change.add(Weighted.of(assignments.applied(rows, given, ofTarget)));
      }
      clause
          .condition()
          .ifPresent(
              condition ->
                  earlier.add(
                      new Expression.Not(
                          condition.at(),
                          new Expression.IsTruth(condition.at(), condition, true))));
    }
  }

  /**
   * What {@code SET *} and {@code INSERT *} stand for. Under schema evolution, the source may lack
   * a column.
   */
  private List<Assignment> fromSource(Clause clause) {
    List<Assignment> all = new ArrayList<>();
    for (Column column : columns) {
      Token name = clause.at().standingFor(column.name());
      if (sourceRows.scope().names().stream().anyMatch(column.name()::equalsIgnoreCase)) {
        all.add(new Assignment(name, new Expression.Name(List.of(sourceName(), name))));
      } else if (!merge.evolves()) {
        throw clause
            .at()
            .error(
                "the source has no column " + column.name() + ", which * needs",
                "add it to the source, or list the columns to set");
      }
    }
    return all;
  }

  private Token sourceName() {
    return source.qualifier().orElseThrow();
  }
}
