package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Expands stars and names the outputs. An item may use the aliases before it. */
final class SelectList {
  private SelectList() {}

  static List<Named> bind(Query.Select select, Names names) {
    List<Named> outputs = new ArrayList<>();
    List<Named> aliases = new ArrayList<>();
    for (SelectItem item : select.items()) {
      List<Named> columns = Queries.rename(item(item, names.withAliases(aliases)), item.aliases());
      outputs.addAll(columns);
      if (!item.aliases().isEmpty()) {
        aliases.addAll(columns);
      }
    }
    if (outputs.isEmpty()) {
      throw select
          .at()
          .error("this SELECT has no columns", "select at least one, or add a FROM clause");
    }
    return outputs;
  }

  private static List<Named> item(SelectItem item, Names names) {
    if (item.value() instanceof Expression.Star star) {
      return star(star, names);
    } else if (item.value() instanceof Expression.Call call
        && call.isPlain()
        && call.isGenerator()) {
      return Generators.bind(call, names);
    }
    return List.of(
        new Expressions(names).bind(item.value()).as(name(item.value()).orElseGet(item::text)));
  }

  /** The name that a column or a field passes on, as Spark's does through a cast too. */
  static Optional<String> name(Expression value) {
    if (value instanceof Expression.Name name) {
      return Optional.of(name.path().get(name.path().size() - 1).value());
    } else if (value instanceof Expression.Field field) {
      return Optional.of(field.name().value());
    }
    return value instanceof Expression.Cast cast ? name(cast.value()) : Optional.empty();
  }

  static List<Named> star(Expression.Star star, Names names) {
    List<Token> table = star.table();
    List<Named> columns =
        new ArrayList<>(
            names.fields().stream()
                .filter(field -> table.isEmpty() ? !field.hidden() : field.isIn(table))
                .map(field -> field.value().as(field.name()))
                .toList());
    Correlation outer = names.context().outer();
    if (columns.isEmpty() && outer != null && !table.isEmpty() && names.find(table).isEmpty()) {
      return star(star, outer.around()).stream()
          .map(column -> outer.parameter(column.value()).as(column.name()))
          .toList();
    } else if (columns.isEmpty() && !table.isEmpty()) {
      Expr value = names.find(table).orElse(Expr.of(false));
      if (!(value.type() instanceof Type.Struct struct)) {
        throw Errors.unknown(
            table.get(0),
            "table or struct",
            Token.dotted(table),
            names.fields().stream().flatMap(field -> field.qualifier().stream()).toList(),
            "name one of the FROM clause");
      }
      struct
          .fields()
          .forEach(field -> columns.add(Functions.field(value, field.name()).as(field.name())));
    }

    List<String> known = columns.stream().map(Named::name).toList();
    for (Expression.Name except : star.except()) {
      List<Token> path = except.path();
      boolean removed =
          path.size() == 1
              ? columns.removeIf(column -> column.name().equalsIgnoreCase(path.get(0).value()))
              : withoutField(columns, path)
                  || columns.removeIf(column -> column.value().equals(names.resolve(path)));
      if (!removed) {
        throw Errors.unknown(
            path.get(0),
            "column to leave out called",
            Token.dotted(path),
            known,
            "name a whole column of the star, once");
      }
    }
    return columns;
  }

  /** Takes a field out of the struct that is one of the columns, if the path leads to one. */
  private static boolean withoutField(List<Named> columns, List<Token> path) {
    for (int i = 0; i < columns.size(); i++) {
      Named column = columns.get(i);
      if (!column.name().equalsIgnoreCase(path.get(0).value())) {
        continue;
      }
      if (path.size() == 1) {
        columns.remove(i);
        return true;
      } else if (column.value().type() instanceof Type.Struct struct) {
        List<Named> fields =
            new ArrayList<>(
                struct.fields().stream()
                    .map(field -> Functions.field(column.value(), field.name()).as(field.name()))
                    .toList());
        boolean found = withoutField(fields, path.subList(1, path.size()));
        columns.set(
            i,
            Errors.at(
                    path.get(0),
                    () ->
                        Functions.call(
                            "named_struct",
                            fields.stream()
                                .flatMap(field -> Stream.of(Expr.of(field.name()), field.value()))
                                .toList()))
                .as(column.name()));
        return found;
      }
    }
    return false;
  }
}
