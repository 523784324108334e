package io.varve.sql.resolve;

import io.varve.Problem;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.parse.SparkSql;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Binds a name in FROM: a query of WITH, a table of the lake, or a plain view. */
final class NamedTables {
  private NamedTables() {}

  static Relation bind(TableReference.Table table, Context context) {
    String written = Token.dotted(table.path());
    List<String> qualifier = table.path().stream().map(Token::value).toList();
    Plan named = context.named().get(written.toLowerCase(Locale.ROOT));
    if (named != null) {
      requireLatest(table, written + " is a query of WITH");
      return Relation.of(named, qualifier);
    }
    Tables tables = context.tables();
    String name = Errors.at(table.at(), () -> tables.resolve(written));
    if (context.within().isEmpty()) {
      tables.named(table, name);
    }
    Optional<Plan.Source> latest = Errors.at(table.at(), () -> tables.find(name, table.version()));
    if (latest.isEmpty()) {
      Tables.View view =
          tables
              .view(name)
              .orElseThrow(
                  () ->
                      Errors.unknown(
                          table.at(),
                          "table",
                          written,
                          Positions.concat(tables.names(), List.copyOf(context.named().keySet())),
                          "SHOW TABLES lists those that there are"));
      requireLatest(table, written + " is a plain view");
      return Relation.of(
          Errors.at(table.at(), () -> expanded(name.toLowerCase(Locale.ROOT), view, context)),
          qualifier);
    }
    Plan.Source source =
        table
            .time()
            .map(node -> TimeTables.time(node, context.alone()))
            .flatMap(
                time ->
                    Errors.at(
                        table.at(),
                        () ->
                            tables.find(
                                name,
                                OptionalLong.of(
                                    tables.versionAt(
                                        name, Functions.coerce(time, Type.TIMESTAMP))))))
            .orElseGet(latest::orElseThrow);
    List<Named> columns = new ArrayList<>(source.scope().named());
    tables
        .unreadableColumns(source)
        .forEach(
            column ->
                columns.add(
                    context
                        .placeholders()
                        .add(new Deferred.Unreadable(name + "." + column), Type.STRING, table.at())
                        .as(column)));
    return new Relation(source, Relation.fields(columns, qualifier));
  }

  private static void requireLatest(TableReference.Table table, String what) {
    if (table.version().isPresent() || table.time().isPresent()) {
      throw table.at().error(what + ", which has no versions", "put AS OF on its tables");
    }
  }

  private static Plan expanded(String name, Tables.View view, Context context) {
    if (context.within().contains(name)) {
      throw VarveException.usage(
          "these views would read each other in a cycle: "
              + String.join(" → ", context.within())
              + " → "
              + name,
          "define one of them without the other");
    }
    PlainView definition = view.definition();
    Plan rows;
    try {
      rows =
          Queries.bind(
              SparkSql.query(Lexer.tokens(definition.query())), context.inView(name, view.scope()));
    } catch (VarveException e) {
      Problem problem = e.problems().get(0);
      throw e.kind() == VarveException.Kind.USAGE
          ? VarveException.usage("in the view " + name + ", " + problem.fact(), problem.next())
          : e;
    }
    Scope row = rows.scope();
    boolean same = row.names().equals(definition.selected());
    List<Named> outputs = new ArrayList<>();
    for (String column : definition.selected()) {
      if (!same && Collections.frequency(row.names(), column) != 1) {
        throw VarveException.usage(
            "the query of the view " + name + " no longer has the column " + column,
            "CREATE OR REPLACE VIEW " + name);
      }
      outputs.add(
          (same ? row.ref(outputs.size()) : row.ref(column))
              .as(definition.columns().get(outputs.size())));
    }
    return rows.project(outputs);
  }
}
