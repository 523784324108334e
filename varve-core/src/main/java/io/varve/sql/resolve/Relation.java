package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A FROM clause, or a part of one: rows, and the names that they can be read by. */
record Relation(Plan plan, List<Field> fields) {
  /**
   * @param qualifier the table's name or alias, in parts
   * @param hidden from a bare star, as are the two originals of a column that a join is USING
   * @param width of a CHAR column
   */
  record Field(List<String> qualifier, String name, Expr value, boolean hidden, OptionalInt width) {
    Field withWidth(OptionalInt other) {
      return new Field(qualifier, name, value, hidden, other);
    }

    boolean isIn(List<Token> table) {
      int skipped = qualifier.size() - table.size();
      return skipped >= 0
          && IntStream.range(0, table.size())
              .allMatch(i -> qualifier.get(skipped + i).equalsIgnoreCase(table.get(i).value()));
    }

    Field map(UnaryOperator<Expr> map) {
      return new Field(qualifier, name, map.apply(value), hidden, width);
    }
  }

  static final Relation NONE = new Relation(Positions.ONE_ROW, List.of());

  static Relation of(Plan plan, List<String> qualifier) {
    return new Relation(plan, fields(plan.scope().named(), qualifier));
  }

  static List<Field> fields(List<Named> columns, List<String> qualifier) {
    return columns.stream()
        .map(c -> new Field(qualifier, c.name(), c.value(), false, OptionalInt.empty()))
        .toList();
  }

  List<Named> visible() {
    return fields.stream().filter(f -> !f.hidden()).map(f -> f.value().as(f.name())).toList();
  }

  List<Field> shifted(int by) {
    return fields.stream().map(field -> field.map(value -> Positions.shift(value, by))).toList();
  }
}
