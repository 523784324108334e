package io.varve.sql.resolve;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds VALUES. Rows of constants stay one operator, however many there are. */
final class InlineTables {
  private InlineTables() {}

  static Plan bind(TableReference.Values values, Context context) {
    Expressions expressions = new Expressions(Names.of(context, List.of()));
    List<List<Expr>> rows = values.rows().stream().map(expressions::all).toList();
    List<Type> types = SetOperations.commonTypes(rows, values.at());
    List<Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Column("col" + (i + 1), types.get(i)))
            .toList();
    List<Plan> parts = new ArrayList<>();
    int end;
    for (int start = 0; start < rows.size(); start = end) {
      Template template = Template.of(rows.get(start), types);
      List<List<Expr.Literal>> constants = new ArrayList<>();
      for (end = start; end < rows.size(); end++) {
        Template row = Template.of(rows.get(end), types);
        if (!row.values().equals(template.values())) {
          break;
        }
        constants.add(row.constants());
      }
      parts.add(template.over(constants, columns, context));
    }
    return Plan.union(parts);
  }

  /** A row's values, as expressions over the constants in it that rows commonly differ in. */
  private record Template(List<Expr> values, List<Expr.Literal> constants) {
    static Template of(List<Expr> row, List<Type> types) {
      Template template = new Template(new ArrayList<>(), new ArrayList<>());
      for (int i = 0; i < row.size(); i++) {
        template.values.add(template.extract(SetOperations.widen(row.get(i), types.get(i))));
      }
      return template;
    }

    private Expr extract(Expr value) {
      if (value instanceof Expr.Literal literal) {
        constants.add(literal);
        return new Expr.Ref(constants.size() - 1, literal.type());
      }
      // A function may need its operands constant; a cast does not.
      return value instanceof Expr.Cast ? Exprs.mapOperands(value, this::extract) : value;
    }

    Plan over(List<List<Expr.Literal>> rows, List<Column> columns, Context context) {
      if (values.stream().allMatch(v -> v instanceof Expr.Ref ref && !ref.isPlaceholder())) {
        return new Plan.Values(columns, rows);
      }
      List<Column> stored =
          constants.stream().map(c -> new Column("(constant)", c.type())).toList();
      Plan input =
          stored.isEmpty()
              ? new Plan.Repeat(Positions.ONE_ROW, Expr.of(rows.size()))
              : new Plan.Values(stored, rows);
      Stage stage = new Stage(input, context);
      List<Named> outputs =
          IntStream.range(0, values.size())
              .mapToObj(i -> stage.lower(values.get(i)).as(columns.get(i).name()))
              .toList();
      return stage.plan().project(outputs);
    }
  }
}
