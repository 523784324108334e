package io.varve.sql.resolve;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.varve.Type;
import io.varve.function.Constants;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.TableReference;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Binds PIVOT as an aggregate with filters, and UNPIVOT as an explode. */
final class Pivots {
  private Pivots() {}

  /** The rows are grouped by each column that the clause does not mention. */
  static Plan pivot(TableReference.Pivot pivot, Context context) {
    Relation rows = FromClause.bind(pivot.table(), context);
    Names names = Names.of(context, rows.fields());
    Placeholders placeholders = context.placeholders();
    List<Expr> columns =
        pivot.columns().stream().map(name -> names.resolve(List.of(name))).toList();
    Expr pivoted = columns.size() == 1 ? columns.get(0) : Functions.call("struct", columns);
    List<Expr> aggregates =
        pivot.aggregates().stream().map(item -> aggregate(item, names)).toList();
    Set<Expr> mentioned =
        Positions.concat(columns, aggregates).stream()
            .flatMap(value -> placeholders.reached(value).stream())
            .collect(toSet());
    List<Named> outputs = new ArrayList<>(rows.visible());
    outputs.removeIf(column -> mentioned.contains(column.value()));
    List<Expr> keys = Positions.values(outputs);
    SetOperations.requireComparable(Positions.concat(keys, columns), pivot.at());
    // Spark has two ways to pivot, and only the one for numbers gives a count of no rows as NULL.
    boolean numbers =
        aggregates.stream()
            .map(Expr::type)
            .allMatch(type -> Types.isNumeric(type) || type.equals(Type.BOOLEAN));
    for (SelectItem item : pivot.values()) {
      Token at = item.value().at();
      Expr value = new Expressions(Names.of(context.alone(), List.of())).bind(item.value());
      Expr matches = Errors.at(at, () -> pivoted.matches(Functions.coerce(value, pivoted.type())));
      Expr any =
          Expr.of(0)
              .lessThan(
                  placeholders.add(
                      new Deferred.Aggregated(Aggregation.count("count").where(matches)),
                      Type.BIGINT,
                      at));
      String label =
          item.aliases().isEmpty()
              ? Constants.text(value).orElseGet(item::text)
              : item.aliases().get(0).value();
      for (int i = 0; i < aggregates.size(); i++) {
        SelectItem written = pivot.aggregates().get(i);
        Expr result =
            Exprs.mapRefs(
                aggregates.get(i),
                ref ->
                    ref.isPlaceholder()
                            && placeholders.get(ref) instanceof Deferred.Aggregated inner
                        ? placeholders.add(
                            new Deferred.Aggregated(inner.call().where(matches)), ref.type(), at)
                        : ref);
        outputs.add(
            (numbers ? new Expr.If(any, result, Expr.nullOf(result.type())) : result)
                .as(
                    aggregates.size() == 1
                        ? label
                        : label
                            + "_"
                            + (written.aliases().isEmpty()
                                ? written.text()
                                : written.aliases().get(0).value())));
      }
    }
    Stage stage = new Stage(rows.plan(), context);
    new Grouping(keys, List.of(), true, placeholders)
        .apply(stage, Positions.values(outputs), rows, pivot.at());
    return stage.project(outputs);
  }

  private static Expr aggregate(SelectItem item, Names names) {
    Expr value = new Expressions(names).bind(item.value());
    if (names.context().placeholders().find(List.of(value), Deferred.Aggregated.class).isEmpty()
        || Exprs.refs(value).stream().anyMatch(ref -> !ref.isPlaceholder())) {
      throw item.value()
          .at()
          .error("PIVOT takes aggregates, and this is none", "put it in one, such as sum or max");
    }
    return value;
  }

  static Plan unpivot(TableReference.Unpivot unpivot, Context context) {
    Relation rows = FromClause.bind(unpivot.table(), context);
    Expressions expressions = new Expressions(Names.of(context, rows.fields()));
    List<List<Expr>> sets =
        unpivot.sources().stream()
            .map(source -> source.columns().stream().map(expressions::bind).toList())
            .toList();
    int width = unpivot.valueNames().size();
    if (sets.stream().anyMatch(set -> set.size() != width)) {
      throw unpivot
          .at()
          .error(
              "UNPIVOT makes " + Words.count(width, "column") + " of values",
              "give each set that many columns");
    }
    List<Type> types = SetOperations.commonTypes(sets, unpivot.at());
    List<Expr> elements = new ArrayList<>();
    for (TableReference.Unpivot.Source source : unpivot.sources()) {
      List<Expr> set = sets.get(elements.size());
      List<Expr> fields =
          new ArrayList<>(
              List.of(
                  Expr.of(
                      source
                          .label()
                          .map(Token::value)
                          .orElseGet(
                              () ->
                                  source.columns().stream()
                                      .map(name -> SelectList.name(name).orElseThrow())
                                      .collect(joining("_"))))));
      for (int i = 0; i < width; i++) {
        if (!types.get(i).equals(Type.STRING) && set.get(i).type().equals(Type.STRING)) {
          throw unpivot
              .at()
              .error("UNPIVOT mixes text and " + types.get(i), "cast the columns to one type");
        }
        fields.add(SetOperations.widen(set.get(i), types.get(i)));
      }
      elements.add(Functions.call("struct", fields));
    }
    Expr all = Functions.call("array", elements);
    Expr element =
        context
            .placeholders()
            .add(new Deferred.Exploded(all, false, 1), elements.get(0).type(), unpivot.at());
    List<Named> outputs = new ArrayList<>(rows.visible());
    outputs.removeIf(column -> sets.stream().anyMatch(set -> set.contains(column.value())));
    outputs.add(Functions.field(element, "col1").as(unpivot.labelName().value()));
    List<Expr> filled = new ArrayList<>();
    for (Token name : unpivot.valueNames()) {
      Expr value = Functions.field(element, "col" + (filled.size() + 2));
      outputs.add(value.as(name.value()));
      filled.add(value.isNotNull());
    }
    Stage stage = new Stage(rows.plan(), context);
    stage.explode(List.of(element));
    stage.filter(unpivot.includesNulls() ? Expr.of(true) : Expr.any(filled));
    return stage.project(outputs);
  }
}
