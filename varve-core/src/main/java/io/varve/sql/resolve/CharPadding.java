package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.List;
import java.util.OptionalInt;

/**
 * A CHAR(n) column is text that is padded with spaces. As in Spark, when such a column is compared
 * with constants or with another one, all are first padded to the same length.
 */
final class CharPadding {
  /** One side of a comparison, with its width if it is a CHAR column. */
  record Operand(Expr value, OptionalInt width) {}

  private CharPadding() {}

  /** Gives their widths to the fields that are a table's CHAR columns, handed on unchanged. */
  static Relation traced(Relation relation, Tables tables) {
    return new Relation(
        relation.plan(),
        relation.fields().stream()
            .map(field -> field.withWidth(width(relation.plan(), field.value(), tables)))
            .toList());
  }

  private static OptionalInt width(Plan plan, Expr value, Tables tables) {
    return value instanceof Expr.Ref ref && !ref.isPlaceholder() && ref.type().equals(Type.STRING)
        ? width(plan, ref.index(), tables)
        : OptionalInt.empty();
  }

  private static OptionalInt width(Plan plan, int column, Tables tables) {
    if (plan instanceof Plan.Source source) {
      return tables.charWidth(source, column);
    } else if (plan instanceof Plan.Project project) {
      return width(project.input(), project.outputs().get(column).value(), tables);
    } else if (plan instanceof Plan.Aggregate groups && column < groups.keys().size()) {
      return width(groups.input(), groups.keys().get(column).value(), tables);
    } else if (plan instanceof Plan.Filter filter) {
      return width(filter.input(), column, tables);
    } else if (plan instanceof Plan.Sort sort) {
      return width(sort.input(), column, tables);
    } else if (plan instanceof Plan.Union union) {
      return width(union.inputs().get(0), column, tables);
    } else if (plan instanceof Plan.Window window && column < window.input().columns().size()) {
      return width(window.input(), column, tables);
    } else if (plan instanceof Plan.Explode explode && column < explode.input().columns().size()) {
      return width(explode.input(), column, tables);
    } else if (plan instanceof Plan.Join join) {
      int left = join.left().columns().size();
      return column < left
          ? width(join.left(), column, tables)
          : width(join.right(), column - left, tables);
    }
    return OptionalInt.empty();
  }

  /** The values to compare. They are as given unless each is a CHAR column or a constant. */
  static List<Expr> aligned(List<Operand> operands) {
    List<OptionalInt> lengths = operands.stream().map(CharPadding::length).toList();
    if (operands.stream().allMatch(operand -> operand.width().isEmpty())
        || lengths.contains(OptionalInt.empty())) {
      return operands.stream().map(Operand::value).toList();
    }
    int longest = lengths.stream().mapToInt(OptionalInt::orElseThrow).max().orElseThrow();
    return operands.stream().map(operand -> padded(operand, longest)).toList();
  }

  private static OptionalInt length(Operand operand) {
    if (!(operand.value() instanceof Expr.Literal literal)) {
      return operand.width();
    } else if (literal.value() instanceof String text) {
      return OptionalInt.of(text.codePointCount(0, text.length()));
    }
    return literal.value() == null ? OptionalInt.of(0) : OptionalInt.empty();
  }

  private static Expr padded(Operand operand, int length) {
    String spaces = " ".repeat(length - length(operand).orElseThrow());
    if (operand.value() instanceof Expr.Literal literal) {
      return literal.value() instanceof String text ? Expr.of(text + spaces) : literal;
    }
    return spaces.isEmpty()
        ? operand.value()
        : Functions.call("concat", List.of(operand.value(), Expr.of(spaces)));
  }
}
