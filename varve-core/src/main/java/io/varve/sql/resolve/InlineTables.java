package io.varve.sql.resolve;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.NestedFunction;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.Types;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Binds VALUES. Rows of constants stay one operator, however many there are. */
final class InlineTables {
  /**
   * Up to so many rows, only neighbours share an operator, so that the rows tend to keep their
   * order. In a longer list, all rows do that differ only in their constants.
   */
  private static final int SHORT_LIST = 1000;

  private InlineTables() {}

  static Plan bind(TableReference.Values values, Context context) {
    Expressions expressions = new Expressions(Names.of(context, List.of()));
    List<List<Expr>> rows = values.rows().stream().map(expressions::all).toList();
    List<Type> types = SetOperations.commonTypes(rows, values.at());
    List<Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Column("col" + (i + 1), types.get(i)))
            .toList();
    boolean isLong = rows.size() > SHORT_LIST;
    List<Part> parts = new ArrayList<>();
    Map<List<Expr>, Part> open = new HashMap<>();
    for (List<Expr> row : rows) {
      Template template = Template.of(row, types, isLong);
      Part part = open.get(template.values());
      if (part == null) {
        if (!isLong) {
          open.clear();
        }
        part = new Part(template, new ArrayList<>());
        parts.add(part);
        open.put(template.values(), part);
      }
      part.rows().add(List.copyOf(template.constants()));
    }
    return Plan.union(
        parts.stream().map(part -> part.template().over(part.rows(), columns, context)).toList());
  }

  /** The constants of the rows that share a template. */
  private record Part(Template template, List<List<Expr.Literal>> rows) {}

  /** A row's values, as expressions over the constants in it that rows commonly differ in. */
  private record Template(List<Expr> values, List<Expr.Literal> constants, boolean entersCalls) {
    static Template of(List<Expr> row, List<Type> types, boolean entersCalls) {
      Template template = new Template(new ArrayList<>(), new ArrayList<>(), entersCalls);
      for (int i = 0; i < row.size(); i++) {
        template.values.add(template.extract(SetOperations.widen(row.get(i), types.get(i))));
      }
      return template;
    }

    private Expr extract(Expr value) {
      if (value instanceof Expr.Literal literal && !(entersCalls && Types.isNested(value.type()))) {
        constants.add(literal);
        return new Expr.Ref(constants.size() - 1, literal.type());
      } else if (!entersCalls) {
        return value instanceof Expr.Cast ? Exprs.mapOperands(value, this::extract) : value;
      } else if (value instanceof Expr.Call call
          && !call.operands().isEmpty()
          && !takesAnyOperands(call.function())) {
        // The operands after the first may have to be constant, as a format does.
        List<Expr> operands = new ArrayList<>(call.operands());
        operands.set(0, extract(operands.get(0)));
        return new Expr.Call(call.function(), operands, call.type());
      }
      return Exprs.mapOperands(value, this::extract);
    }

    private static boolean takesAnyOperands(Scalar function) {
      return (function instanceof Operator && function != Operator.ROW_HASH)
          || function == TextFunction.CONCAT
          || function == NestedFunction.ARRAY
          || function == NestedFunction.MAP
          || function == NestedFunction.STRUCT;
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
