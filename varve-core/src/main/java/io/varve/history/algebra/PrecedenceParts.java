package io.varve.history.algebra;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.NestedFunction;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes a stored precedence of several columns apart and puts it together again, so that each can
 * convert to a new type as a column does.
 *
 * @param names the columns of the precedence
 * @param wanted the columns that the rows are to have
 */
public record PrecedenceParts(List<String> names, List<Column> wanted) {
  private List<Column> parts() {
    return names.size() < 2
        ? List.of()
        : wanted.stream()
            .filter(column -> column.name().equals(ObservationColumns.PRECEDENCE))
            .flatMap(
                column ->
                    IntStream.range(0, names.size())
                        .mapToObj(
                            i ->
                                new Column(
                                    "(precedence " + names.get(i) + ")",
                                    Types.parts(column.type()).get(i))))
            .toList();
  }

  /** The wanted columns, with the parts in place of the whole. */
  public List<Column> columns() {
    return parts().isEmpty()
        ? wanted
        : Stream.concat(
                wanted.stream()
                    .filter(column -> !column.name().equals(ObservationColumns.PRECEDENCE)),
                parts().stream())
            .toList();
  }

  public Plan split(Plan rows) {
    List<Column> parts = parts();
    if (parts.isEmpty()
        || !rows.scope().has(ObservationColumns.PRECEDENCE)
        || Types.parts(rows.ref(ObservationColumns.PRECEDENCE).type()).size() != parts.size()) {
      return rows;
    }
    return rows.extend(
        IntStream.range(0, parts.size())
            .mapToObj(
                i -> field(rows.ref(ObservationColumns.PRECEDENCE), i).as(parts.get(i).name()))
            .toArray(Named[]::new));
  }

  public Plan joined(Plan rows) {
    List<Expr> values = rows.scope().refs(parts().stream().map(Column::name).toList());
    return values.isEmpty()
        ? rows
        : rows.extend(
                new Expr.Call(
                        NestedFunction.STRUCT,
                        values,
                        new Scope(wanted, 0).ref(ObservationColumns.PRECEDENCE).type())
                    .as(ObservationColumns.PRECEDENCE))
            .conformTo(wanted);
  }

  /** One column's part of a precedence of several. */
  public static Expr field(Expr value, int column) {
    return new Expr.Call(
        NestedFunction.FIELD,
        List.of(value, new Expr.Literal(column, Type.INT)),
        Types.parts(value.type()).get(column));
  }
}
