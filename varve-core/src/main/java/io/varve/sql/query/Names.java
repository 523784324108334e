package io.varve.sql.query;

import static java.util.stream.Collectors.joining;

import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Types;
import io.varve.sql.Token;
import io.varve.sql.query.Relation.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlNodeList;

/**
 * What the names in an expression mean: a column, an alias of the select list, or else whatever
 * they mean in the query around this one.
 *
 * @param beatsAlias whether a column wins over an alias of the same name
 * @param windows those of the WINDOW clause
 */
record Names(
    Context context,
    List<Field> fields,
    List<Named> aliases,
    Predicate<Expr> beatsAlias,
    SqlNodeList windows) {

  static Names of(Context context, List<Field> fields) {
    return new Names(context, fields, List.of(), column -> true, SqlNodeList.EMPTY);
  }

  Names withAliases(List<Named> outputs, Predicate<Expr> columnWins) {
    return new Names(context, fields, List.copyOf(outputs), columnWins, windows);
  }

  Names withWindows(SqlNodeList declared) {
    return new Names(context, fields, aliases, beatsAlias, declared);
  }

  Optional<Expr> find(List<Token> path) {
    Optional<Expr> column = column(path);
    if (column.filter(beatsAlias).isPresent()) {
      return column;
    }
    Correlation outer = context.outer();
    List<Expr> aliased =
        aliases.stream()
            .filter(alias -> alias.name().equalsIgnoreCase(path.get(0).value()))
            .map(Named::value)
            .filter(value -> path.size() == 1 || Types.isNested(value.type()))
            .distinct()
            .toList();
    return only(aliased, path, 1)
        .or(() -> column)
        .or(
            () ->
                outer == null ? Optional.empty() : outer.around().find(path).map(outer::parameter));
  }

  private Optional<Expr> column(List<Token> path) {
    for (int parts = path.size() - 1; parts >= 0; parts--) {
      List<Token> table = path.subList(0, parts);
      String name = path.get(parts).value();
      List<Expr> found =
          fields.stream()
              .filter(
                  f ->
                      f.name().equalsIgnoreCase(name)
                          && (table.isEmpty() ? !f.hidden() : f.isIn(table)))
              .map(Field::value)
              .toList();
      if (!found.isEmpty()) {
        return only(found, path, parts + 1);
      }
    }
    return Optional.empty();
  }

  /** The one candidate, or the field within it that the rest of the path names. */
  private static Optional<Expr> only(List<Expr> candidates, List<Token> path, int used) {
    if (candidates.size() > 1) {
      throw path.get(0)
          .error(
              "the column " + spelled(path) + " is ambiguous",
              "put its table's name before it, or give it an alias");
    }
    Optional<Expr> value = candidates.stream().findFirst();
    for (Token part : path.subList(used, path.size())) {
      value = value.map(struct -> Errors.at(part, () -> Functions.field(struct, part.value())));
    }
    return value;
  }

  /** The width of the CHAR column that a name means, here or in a query around this one. */
  OptionalInt width(List<Token> path) {
    Correlation outer = context.outer();
    return column(path)
        .map(
            value ->
                fields.stream()
                    .filter(field -> field.value().equals(value))
                    .map(Field::width)
                    .findFirst()
                    .orElse(OptionalInt.empty()))
        .orElseGet(() -> outer == null ? OptionalInt.empty() : outer.around().width(path));
  }

  Expr resolve(List<Token> path) {
    return find(path).orElseThrow(() -> unknown(path));
  }

  private VarveException unknown(List<Token> path) {
    Set<String> known = new LinkedHashSet<>();
    for (Names at = this;
        at != null;
        at = at.context.outer() == null ? null : at.context.outer().around()) {
      for (Field field : at.fields) {
        List<String> table = field.qualifier();
        known.add(
            path.size() == 1 || table.isEmpty()
                ? field.name()
                : table.get(table.size() - 1) + "." + field.name());
      }
      at.aliases.forEach(alias -> known.add(alias.name()));
    }
    String advice =
        known.isEmpty()
            ? "add a FROM clause, or put text in single quotes"
            : "use one of " + known.stream().limit(20).collect(joining(", "));
    return Errors.unknown(path.get(0), "column", spelled(path), known, advice);
  }

  static String spelled(List<Token> path) {
    return path.stream().map(Token::value).collect(joining("."));
  }
}
