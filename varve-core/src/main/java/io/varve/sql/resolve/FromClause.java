package io.varve.sql.resolve;

import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Locale;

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
    String name = Token.dotted(table.path());
    List<String> qualifier = table.path().stream().map(Token::value).toList();
    Plan named = context.named().get(name.toLowerCase(Locale.ROOT));
    if (named != null && table.version().isPresent()) {
      throw table
          .at()
          .error(
              name + " is a query of WITH, which has no versions",
              "put VERSION AS OF on its tables");
    } else if (named != null) {
      return Relation.of(named, qualifier);
    }
    Plan.Source source =
        Errors.at(table.at(), () -> context.tables().find(name, table.version()))
            .orElseThrow(
                () ->
                    Errors.unknown(
                        table.at(),
                        "table",
                        name,
                        Positions.concat(
                            context.tables().names(), List.copyOf(context.named().keySet())),
                        "SHOW TABLES lists those that there are"));
    return Relation.of(source, qualifier);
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
}
