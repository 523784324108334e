package io.varve.sql.parse;

import static io.varve.sql.parse.ExpressionBuilder.expression;
import static io.varve.sql.parse.ExpressionBuilder.expressions;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.lowerCase;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.unsupported;

import io.varve.plan.Positions;
import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.shaded.spark4.SqlBaseParser.ComparisonContext;
import io.varve.shaded.spark4.SqlBaseParser.PredicateContext;
import io.varve.shaded.spark4.SqlBaseParser.ValueExpressionContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Set;

/** Builds the tests that follow a value: IN, BETWEEN, LIKE and IS. */
final class Predicates {
  private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");

  private Predicates() {}

  /**
   * The grammar reads {@code a LIKE b = FALSE} as {@code a LIKE (b = FALSE)}, on which Spark fails.
   * Varve 0.1 compared the result of the test, and stored views may rely on that. BETWEEN is alike.
   */
  static Expression build(Token at, Expression value, PredicateContext node) {
    ValueExpressionContext last = node.upper == null ? node.pattern : node.upper;
    if (last instanceof ComparisonContext comparison
        && (start(comparison.right).is("TRUE") || start(comparison.right).is("FALSE"))) {
      return ExpressionBuilder.comparison(comparison, test(at, value, node, comparison.left));
    }
    return test(at, value, node, last);
  }

  /** The last operand is the upper bound of BETWEEN, or the one pattern of LIKE. */
  private static Expression test(
      Token at, Expression value, PredicateContext node, ValueExpressionContext last) {
    boolean not = node.errorCapturingNot() != null;
    Token kind = token(node.kind);
    return switch (node.kind.getType()) {
      case SqlBaseParser.BETWEEN ->
          negated(not, new Expression.Between(at, value, expression(node.lower), expression(last)));
      case SqlBaseParser.IN -> negated(not, in(at, value, node));
      case SqlBaseParser.LIKE, SqlBaseParser.ILIKE ->
          like(at, lowerCase(kind), not, value, node, last);
      case SqlBaseParser.RLIKE -> like(at, "rlike", not, value, node, last);
      case SqlBaseParser.NULL, SqlBaseParser.UNKNOWN ->
          negated(not, new Expression.IsNull(at, value));
      case SqlBaseParser.TRUE, SqlBaseParser.FALSE ->
          negated(not, new Expression.IsTruth(at, value, kind.is("TRUE")));
      case SqlBaseParser.DISTINCT ->
          negated(
              !not, new Expression.Comparison(at, "<=>", List.of(value, expression(node.right))));
      default -> throw unsupported(kind, kind.text());
    };
  }

  private static Expression negated(boolean not, Expression condition) {
    return not ? new Expression.Not(condition.at(), condition) : condition;
  }

  private static Expression in(Token at, Expression value, PredicateContext node) {
    if (node.query() != null) {
      return new Expression.InSubquery(at, value.elements(), QueryBuilder.query(node.query()));
    }
    List<Expression> list = list(node);
    if (list.size() == 1 && list.get(0) instanceof Expression.ScalarSubquery enclosed) {
      return new Expression.InSubquery(at, value.elements(), enclosed.query());
    } else if (list.get(0) instanceof Expression.Call first
        && first.at().is("VALUES")
        && first.isPlain()
        && !first.arguments().isEmpty()) {
      // The grammar reads IN (VALUES (1), (2)) as a list that starts with a call.
      List<List<Expression>> rows =
          Positions.concat(
              List.of(first.arguments()), each(list.subList(1, list.size()), Expression::elements));
      return new Expression.InSubquery(
          at,
          value.elements(),
          Query.Select.allOf(first.at(), new TableReference.Values(first.at(), rows)));
    }
    return new Expression.Comparison(at, "in", Positions.concat(List.of(value), list));
  }

  private static Expression like(
      Token at,
      String function,
      boolean not,
      Expression value,
      PredicateContext node,
      ValueExpressionContext last) {
    if (node.quantifier != null) {
      return new Expression.LikeList(at, function, not, node.ALL() != null, value, list(node));
    }
    Expression pattern = expression(last);
    if (pattern instanceof Expression.Call list
        && QUANTIFIERS.contains(list.function())
        && list.isPlain()) {
      // The grammar reads RLIKE ANY (…) as a call.
      return new Expression.LikeList(
          at, function, not, list.function().equals("all"), value, list.arguments());
    }
    List<Expression> operands =
        node.escapeChar == null
            ? List.of(value, pattern)
            : List.of(value, pattern, Literals.string(node.escapeChar));
    return negated(not, new Expression.Operation(at, function, operands));
  }

  private static List<Expression> list(PredicateContext node) {
    if (node.expression().isEmpty()) {
      throw Errors.unsupported(token(node.stop), "an empty list", "give it at least one value");
    }
    return expressions(node.expression());
  }
}
