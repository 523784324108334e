package io.varve.sql.parse;

import static io.varve.sql.parse.ParseTrees.alias;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.lowerCase;
import static io.varve.sql.parse.ParseTrees.name;
import static io.varve.sql.parse.ParseTrees.names;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unreserved;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Positions;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.spark4.SqlBaseParser.Any_valueContext;
import io.varve.shaded.spark4.SqlBaseParser.ArithmeticBinaryContext;
import io.varve.shaded.spark4.SqlBaseParser.ArithmeticUnaryContext;
import io.varve.shaded.spark4.SqlBaseParser.BooleanExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.CastByColonContext;
import io.varve.shaded.spark4.SqlBaseParser.CastContext;
import io.varve.shaded.spark4.SqlBaseParser.ColumnReferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.ComparisonContext;
import io.varve.shaded.spark4.SqlBaseParser.ConstantDefaultContext;
import io.varve.shaded.spark4.SqlBaseParser.CurrentLikeContext;
import io.varve.shaded.spark4.SqlBaseParser.DereferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.ExistsContext;
import io.varve.shaded.spark4.SqlBaseParser.ExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.ExtractContext;
import io.varve.shaded.spark4.SqlBaseParser.FirstContext;
import io.varve.shaded.spark4.SqlBaseParser.FunctionCallContext;
import io.varve.shaded.spark4.SqlBaseParser.LambdaContext;
import io.varve.shaded.spark4.SqlBaseParser.LastContext;
import io.varve.shaded.spark4.SqlBaseParser.LogicalBinaryContext;
import io.varve.shaded.spark4.SqlBaseParser.LogicalNotContext;
import io.varve.shaded.spark4.SqlBaseParser.NamedExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.OverlayContext;
import io.varve.shaded.spark4.SqlBaseParser.ParenthesizedExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.PositionContext;
import io.varve.shaded.spark4.SqlBaseParser.PredicatedContext;
import io.varve.shaded.spark4.SqlBaseParser.RowConstructorContext;
import io.varve.shaded.spark4.SqlBaseParser.SearchedCaseContext;
import io.varve.shaded.spark4.SqlBaseParser.ShiftExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.SimpleCaseContext;
import io.varve.shaded.spark4.SqlBaseParser.StarContext;
import io.varve.shaded.spark4.SqlBaseParser.StructContext;
import io.varve.shaded.spark4.SqlBaseParser.SubqueryExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.SubscriptContext;
import io.varve.shaded.spark4.SqlBaseParser.SubstringContext;
import io.varve.shaded.spark4.SqlBaseParser.TimestampaddContext;
import io.varve.shaded.spark4.SqlBaseParser.TimestampdiffContext;
import io.varve.shaded.spark4.SqlBaseParser.TrimContext;
import io.varve.shaded.spark4.SqlBaseParser.ValueExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.ValueExpressionDefaultContext;
import io.varve.shaded.spark4.SqlBaseParser.WhenClauseContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.SelectItem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds expressions from Spark's parse tree. */
final class ExpressionBuilder extends TreeBuilder<Expression> {
  private static final ExpressionBuilder INSTANCE = new ExpressionBuilder();

  /** The operators whose name in the function table is not their symbol. */
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "==",
          "=",
          "!=",
          "<>",
          "!>",
          "<=",
          "!<",
          ">=",
          "<<",
          "shiftleft",
          ">>",
          "shiftright",
          ">>>",
          "shiftrightunsigned");

  private ExpressionBuilder() {}

  static Expression expression(ParserRuleContext node) {
    return node.accept(INSTANCE);
  }

  static List<Expression> expressions(List<? extends ParserRuleContext> nodes) {
    return each(nodes, ExpressionBuilder::expression);
  }

  /** The expression that is the only part of a clause such as WHERE, if the clause is there. */
  static Optional<Expression> condition(@Nullable ParserRuleContext clause) {
    return Optional.ofNullable(clause)
        .map(present -> expression(present.getRuleContext(BooleanExpressionContext.class, 0)));
  }

  static SelectItem item(NamedExpressionContext node) {

    return new SelectItem(
        expression(node.expression()),
        node.name == null ? names(node.identifierList()) : List.of(alias(node.name)),
        tokens(node.expression()));
  }

  static Expression comparison(ComparisonContext node, Expression left) {
    return new Expression.Comparison(
        left.at(),
        function(start(node.comparisonOperator())),
        List.of(left, expression(node.right)));
  }

  private static String function(Token operator) {
    return FUNCTIONS.getOrDefault(operator.text(), lowerCase(operator));
  }

  /**
   * A call in one of the forms that have keywords between their arguments, some of which are
   * optional.
   */
  private static Expression call(
      ParserRuleContext node, String function, List<ValueExpressionContext> arguments) {
    return new Expression.Call(start(node), function, expressions(arguments));
  }

  /** A call whose first argument is a unit of time. */
  private static Expression withUnit(
      ParserRuleContext node, ParserRuleContext unit, List<ValueExpressionContext> arguments) {
    Expression text = new Expression.Literal(start(unit), Expr.of(start(unit).value()));
    return new Expression.Call(
        start(node),
        lowerCase(start(node)),
        Positions.concat(List.of(text), expressions(arguments)));
  }

  private static Expression picking(
      ParserRuleContext node, ExpressionContext value, boolean ignoreNulls) {
    return new Expression.Call(
        start(node),
        lowerCase(start(node)),
        List.of(expression(value)),
        false,
        ignoreNulls,
        Optional.empty(),
        Optional.empty());
  }

  private static Expression choice(
      ParserRuleContext node,
      List<WhenClauseContext> whens,
      UnaryOperator<Expression> condition,
      @Nullable ExpressionContext otherwise) {
    return new Expression.Case(
        start(node),
        each(whens, when -> condition.apply(expression(when.condition))),
        Positions.concat(
            each(whens, when -> expression(when.result)),
            List.of(
                otherwise == null
                    ? new Expression.Literal(start(node), Expr.nullOf(Type.VOID))
                    : expression(otherwise))));
  }

  static Token functionName(ParserRuleContext name) {
    if (tokens(name).size() > 1 && tokens(name).get(1).is(".")) {
      throw Errors.unsupported(start(name), "a function with a schema", "write its name alone");
    } else if (start(name).is("IDENTIFIER")) {
      throw Errors.unsupported(
          start(name), "IDENTIFIER of an expression", "give it text in quotes, or a parameter");
    }
    return unreserved(name);
  }

  @Override
  public Expression visitExpression(ExpressionContext node) {
    return expression(node.booleanExpression());
  }

  @Override
  public Expression visitValueExpressionDefault(ValueExpressionDefaultContext node) {
    return expression(node.primaryExpression());
  }

  @Override
  public Expression visitParenthesizedExpression(ParenthesizedExpressionContext node) {
    return expression(node.expression());
  }

  @Override
  public Expression visitConstantDefault(ConstantDefaultContext node) {
    return Literals.constant(node.constant());
  }

  @Override
  public Expression visitLogicalNot(LogicalNotContext node) {
    return new Expression.Not(start(node), expression(node.booleanExpression()));
  }

  /** A chain of one operator becomes one node, so that its length takes no stack. */
  @Override
  public Expression visitLogicalBinary(LogicalBinaryContext node) {
    Deque<BooleanExpressionContext> operands = new ArrayDeque<>();
    BooleanExpressionContext rest = node;
    while (rest instanceof LogicalBinaryContext link
        && link.operator.getType() == node.operator.getType()) {
      operands.push(link.right);
      rest = link.left;
    }
    operands.push(rest);
    return new Expression.Logical(
        start(node), node.AND() != null, expressions(List.copyOf(operands)));
  }

  @Override
  public Expression visitPredicated(PredicatedContext node) {
    Expression value = expression(node.valueExpression());
    return node.predicate() == null
        ? value
        : Predicates.build(start(node), value, node.predicate());
  }

  @Override
  public Expression visitExists(ExistsContext node) {
    return new Expression.Exists(start(node), QueryBuilder.subquery(node.query()));
  }

  @Override
  public Expression visitSubqueryExpression(SubqueryExpressionContext node) {
    return new Expression.ScalarSubquery(start(node), QueryBuilder.subquery(node.query()));
  }

  @Override
  public Expression visitArithmeticUnary(ArithmeticUnaryContext node) {
    String function = node.MINUS() != null ? "negative" : node.PLUS() != null ? "positive" : "~";
    return new Expression.Operation(
        start(node), function, List.of(expression(node.valueExpression())));
  }

  @Override
  public Expression visitArithmeticBinary(ArithmeticBinaryContext node) {
    return new Expression.Operation(
        start(node),
        function(token(node.operator)),
        List.of(expression(node.left), expression(node.right)));
  }

  @Override
  public Expression visitShiftExpression(ShiftExpressionContext node) {
    return new Expression.Operation(
        start(node), function(start(node.shiftOperator())), expressions(node.valueExpression()));
  }

  @Override
  public Expression visitComparison(ComparisonContext node) {
    return comparison(node, expression(node.left));
  }

  @Override
  public Expression visitColumnReference(ColumnReferenceContext node) {
    return new Expression.Name(List.of(unreserved(node)));
  }

  /** A column of this name comes first, so the resolver decides what it is. */
  @Override
  public Expression visitCurrentLike(CurrentLikeContext node) {
    return new Expression.Name(List.of(start(node)));
  }

  @Override
  public Expression visitDereference(DereferenceContext node) {
    Expression base = expression(node.base);
    Token field = name(node.fieldName);
    return base instanceof Expression.Name name && !start(node).is("(")
        ? new Expression.Name(Positions.concat(name.path(), List.of(field)))
        : new Expression.Field(start(node), base, field);
  }

  @Override
  public Expression visitStar(StarContext node) {
    return new Expression.Star(
        start(node),
        node.qualifiedName() == null
            ? List.of()
            : each(node.qualifiedName().identifier(), ParseTrees::name),
        node.exceptClause() == null
            ? List.of()
            : each(
                node.exceptClause().exceptCols.multipartIdentifier(),
                column -> new Expression.Name(path(column))));
  }

  @Override
  public Expression visitSubscript(SubscriptContext node) {
    return new Expression.Subscript(start(node), expression(node.value), expression(node.index));
  }

  @Override
  public Expression visitCast(CastContext node) {
    return new Expression.Cast(
        start(node),
        expression(node.expression()),
        Literals.type(node.dataType()),
        node.TRY_CAST() != null);
  }

  @Override
  public Expression visitCastByColon(CastByColonContext node) {
    return new Expression.Cast(
        start(node.dataType()),
        expression(node.primaryExpression()),
        Literals.type(node.dataType()),
        false);
  }

  @Override
  public Expression visitSearchedCase(SearchedCaseContext node) {
    return choice(node, node.whenClause(), condition -> condition, node.elseExpression);
  }

  @Override
  public Expression visitSimpleCase(SimpleCaseContext node) {
    Expression value = expression(node.value);
    return choice(
        node,
        node.whenClause(),
        other ->
            other instanceof Expression.Struct list && list.at().isImplied()
                ? new Expression.Comparison(
                    other.at(), "in", Positions.concat(List.of(value), list.elements()))
                : new Expression.Comparison(other.at(), "=", List.of(value, other)),
        node.elseExpression);
  }

  @Override
  public Expression visitStruct(StructContext node) {
    return new Expression.Struct(
        start(node), each(node.argument, ExpressionBuilder::item), start(node).isImplied());
  }

  @Override
  public Expression visitRowConstructor(RowConstructorContext node) {
    return new Expression.Struct(
        start(node), each(node.namedExpression(), ExpressionBuilder::item), true);
  }

  @Override
  public Expression visitFunctionCall(FunctionCallContext node) {
    Token name = functionName(node.functionName());
    Expression.Call call =
        new Expression.Call(
            name,
            lowerCase(name),
            NamedArguments.inOrder(name, node.argument),
            node.setQuantifier() != null && node.setQuantifier().DISTINCT() != null,
            node.IGNORE() != null,
            Optional.ofNullable(node.where).map(ExpressionBuilder::expression),
            Optional.ofNullable(node.windowSpec()).map(Clauses::window));
    return node.WITHIN() == null
        ? call
        : new Expression.WithinGroup(call, each(node.sortItem(), Clauses::sortItem));
  }

  @Override
  public Expression visitLambda(LambdaContext node) {
    return new Expression.Lambda(
        start(node), each(node.identifier(), ParseTrees::name), expression(node.expression()));
  }

  @Override
  public Expression visitFirst(FirstContext node) {
    return picking(node, node.expression(), node.IGNORE() != null);
  }

  @Override
  public Expression visitLast(LastContext node) {
    return picking(node, node.expression(), node.IGNORE() != null);
  }

  @Override
  public Expression visitAny_value(Any_valueContext node) {
    return picking(node, node.expression(), node.IGNORE() != null);
  }

  @Override
  public Expression visitTimestampadd(TimestampaddContext node) {
    return withUnit(node, node.unit == null ? node.invalidUnit : node.unit, node.valueExpression());
  }

  @Override
  public Expression visitTimestampdiff(TimestampdiffContext node) {
    return withUnit(node, node.unit == null ? node.invalidUnit : node.unit, node.valueExpression());
  }

  @Override
  public Expression visitExtract(ExtractContext node) {
    return withUnit(node, node.field, List.of(node.source));
  }

  @Override
  public Expression visitPosition(PositionContext node) {
    return call(node, lowerCase(start(node)), node.valueExpression());
  }

  @Override
  public Expression visitSubstring(SubstringContext node) {
    return call(node, lowerCase(start(node)), node.valueExpression());
  }

  @Override
  public Expression visitOverlay(OverlayContext node) {
    return call(node, lowerCase(start(node)), node.valueExpression());
  }

  @Override
  public Expression visitTrim(TrimContext node) {
    return call(
        node,
        node.LEADING() != null ? "ltrim" : node.TRAILING() != null ? "rtrim" : "trim",
        node.valueExpression());
  }
}
