package io.varve.sql.resolve;

import static java.util.stream.Collectors.joining;

import io.varve.VarveException;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Relation.Field;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.WindowSpec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the names in an expression mean: a column, an alias of the select list, or else whatever
 * they mean in the query around this one.
 *
 * @param beatsAlias in the clauses after the select list, whether a column wins over an output of
 *     the same name. Elsewhere it is null, and a column always wins.
 * @param hiddenKeys the keys of GROUP BY that are computed, if an alias hides a column
 * @param windows those of the WINDOW clause
 * @param variables the parameters of the lambdas around the expression, innermost first
 */
record Names(
    Context context,
    List<Field> fields,
    List<Named> aliases,
    @Nullable Predicate<Expr> beatsAlias,
    List<Expr> hiddenKeys,
    List<WindowSpec.Declaration> windows,
    List<Named> variables) {
  static Names of(Context context, List<Field> fields) {
    return new Names(context, fields, List.of(), null, List.of(), List.of(), List.of());
  }

  Names withWindows(List<WindowSpec.Declaration> declared) {
    return new Names(context, fields, aliases, beatsAlias, hiddenKeys, declared, variables);
  }

  Names withVariables(List<Named> inner) {
    return new Names(
        context,
        fields,
        aliases,
        beatsAlias,
        hiddenKeys,
        windows,
        Positions.concat(inner, variables));
  }

  /** For the select list and GROUP BY, where a name is an alias only if it is no column. */
  Names withAliases(List<Named> outputs) {
    return new Names(context, fields, List.copyOf(outputs), null, List.of(), windows, variables);
  }

  /** For the arguments of an aggregate, which are computed from the input rows. */
  Names columnsFirst() {
    return withAliases(aliases);
  }

  /** For HAVING, QUALIFY and ORDER BY. */
  Names withOutputs(List<Named> outputs, Predicate<Expr> columnWins, List<Expr> keys) {
    List<Expr> computed = keys.stream().filter(key -> !Exprs.operands(key).isEmpty()).toList();
    boolean hides = !computed.isEmpty() && outputs.stream().anyMatch(this::hidesColumn);
    return new Names(
        context,
        fields,
        List.copyOf(outputs),
        columnWins,
        hides ? computed : List.of(),
        windows,
        variables);
  }

  private boolean hidesColumn(Named output) {
    return fields.stream()
        .anyMatch(
            field ->
                field.name().equalsIgnoreCase(output.name())
                    && !field.value().equals(output.value()));
  }

  /**
   * The key of GROUP BY that an expression repeats. In {@code SELECT a + 1 AS a … GROUP BY a + 1
   * HAVING a + 1 > 2}, the last {@code a} is the column, though by itself it would be the alias.
   */
  Optional<Expr> hiddenKey(Expression node) {
    return hiddenKeys.isEmpty()
        ? Optional.empty()
        : unlessRefused(() -> Optional.of(new Expressions(columnsFirst()).bind(node)))
            .filter(value -> Equivalence.indexOf(hiddenKeys, value) >= 0);
  }

  /**
   * Whether it is the ALL of GROUP BY ALL or ORDER BY ALL, which a column of that name overrides.
   */
  boolean isKeywordAll(Expression node) {
    return node instanceof Expression.Name name
        && name.is("ALL")
        && inThisQuery(name.path()).isEmpty();
  }

  Optional<Expr> find(List<Token> path) {
    Correlation outer = context.outer();
    return inThisQuery(path)
        .or(
            () ->
                outer == null ? Optional.empty() : outer.around().find(path).map(outer::parameter));
  }

  private Optional<Expr> inThisQuery(List<Token> path) {
    List<Expr> variable =
        variables.stream()
            .filter(each -> each.name().equalsIgnoreCase(path.get(0).value()))
            .map(Named::value)
            .limit(1)
            .toList();
    if (!variable.isEmpty()) {
      return only(variable, path, 1);
    } else if (beatsAlias == null) {
      return column(path).or(() -> alias(path));
    }
    // That a name is ambiguous among the columns, or lacks a field, matters only if it is no
    // output.
    Optional<Expr> column = unlessRefused(() -> column(path));
    return column
        .filter(beatsAlias)
        .or(
            () ->
                path.size() > 1 && column.isPresent()
                    ? unlessRefused(() -> alias(path))
                    : alias(path))
        .or(() -> column(path));
  }

  private static Optional<Expr> unlessRefused(Supplier<Optional<Expr>> lookUp) {
    try {
      return lookUp.get();
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.USAGE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Optional<Expr> alias(List<Token> path) {
    List<Expr> aliased =
        aliases.stream()
            .filter(alias -> alias.name().equalsIgnoreCase(path.get(0).value()))
            .map(Named::value)
            .filter(value -> path.size() == 1 || Types.isNested(value.type()))
            .distinct()
            .toList();
    return only(aliased, path, 1);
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
              "the column " + Token.dotted(path) + " is ambiguous",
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
    return Errors.unknown(path.get(0), "column", Token.dotted(path), known, advice);
  }
}
