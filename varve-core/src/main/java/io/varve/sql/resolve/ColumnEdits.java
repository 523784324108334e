package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Relation.Field;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Binds the pipe operators that add, replace or drop one column. What goes can still be read by its
 * table's name.
 */
final class ColumnEdits {
  private ColumnEdits() {}

  static Relation bind(TableReference.Edited edit, Context context) {
    Relation rows = FromClause.bind(edit.table(), context);
    Names names = Names.of(context, rows.fields());
    List<Field> fields = new ArrayList<>(rows.fields());
    int place = fields.size();
    if (edit.removed().isPresent()) {
      Token name = edit.removed().get();
      Expr value = Names.of(context.alone(), fields).resolve(List.of(name));
      Field old =
          fields.stream()
              .filter(field -> !field.hidden() && field.name().equalsIgnoreCase(name.value()))
              .findFirst()
              .orElseThrow();
      place = fields.indexOf(old);
      fields.set(place, new Field(old.qualifier(), old.name(), value, true, old.width()));
    }
    if (edit.added().isEmpty()) {
      return new Relation(rows.plan(), fields);
    }
    List<Named> added =
        SelectList.bind(
            new Query.Select(
                edit.at(), List.of(edit.added().get()), Optional.empty(), Optional.empty()),
            names);
    Stage stage = new Stage(rows.plan(), context);
    stage.explode(Positions.values(added));
    stage.window(Positions.values(added));
    Named[] lowered =
        added.stream()
            .map(column -> stage.lower(column.value()).as(column.name()))
            .toArray(Named[]::new);
    Plan plan = stage.plan().extend(lowered);
    fields.addAll(
        place,
        Relation.fields(
            plan.scope().named().subList(Positions.width(stage.plan()), Positions.width(plan)),
            List.of()));
    return new Relation(plan, fields);
  }
}
