package io.varve.sql.resolve;

import io.varve.plan.Named;
import io.varve.sql.syntax.TableReference;
import java.util.List;

/** Binds the tables, subqueries and table functions that a query reads. */
record FromClause(Context context) implements TableReference.Visitor<Relation> {
  static Relation bind(TableReference from, Context context) {
    Relation rows = from.accept(new FromClause(context));
    return from instanceof TableReference.Join ? rows : CharPadding.traced(rows, context.tables());
  }

  /** Whether it may read the tables to its left. */
  static boolean isLateral(TableReference from) {
    return from instanceof TableReference.Aliased aliased
        ? isLateral(aliased.table())
        : from instanceof TableReference.Lateral || from instanceof TableReference.TableFunction;
  }

  @Override
  public Relation visit(TableReference.Table table) {
    return NamedTables.bind(table, context);
  }

  @Override
  public Relation visit(TableReference.Derived derived) {
    return Relation.of(Queries.bind(derived.query(), context), List.of());
  }

  @Override
  public Relation visit(TableReference.Values values) {
    return Relation.of(InlineTables.bind(values, context), List.of());
  }

  @Override
  public Relation visit(TableReference.TableFunction function) {
    return Relation.of(TableFunctions.bind(function.call(), context), List.of());
  }

  @Override
  public Relation visit(TableReference.Lateral lateral) {
    return bind(lateral.table(), context);
  }

  @Override
  public Relation visit(TableReference.Aliased aliased) {
    Relation inner = bind(aliased.table(), context);
    List<Named> columns = Queries.rename(inner.visible(), aliased.columns());
    return new Relation(inner.plan(), Relation.fields(columns, List.of(aliased.alias().value())));
  }

  @Override
  public Relation visit(TableReference.Join join) {
    return Joins.bind(join, context);
  }

  @Override
  public Relation visit(TableReference.Pivot pivot) {
    return Relation.of(Pivots.pivot(pivot, context), List.of());
  }

  @Override
  public Relation visit(TableReference.Unpivot unpivot) {
    return Relation.of(Pivots.unpivot(unpivot, context), List.of());
  }

  @Override
  public Relation visit(TableReference.Computed computed) {
    return Relation.of(computed.rows(), List.of());
  }

  @Override
  public Relation visit(TableReference.Filtered filtered) {
    Relation rows = bind(filtered.table(), context);
    Stage stage = new Stage(rows.plan(), context);
    stage.filter(new Expressions(Names.of(context, rows.fields())).condition(filtered.condition()));
    return new Relation(stage.plan(), rows.fields());
  }

  @Override
  public Relation visit(TableReference.Edited edited) {
    return ColumnEdits.bind(edited, context);
  }
}
