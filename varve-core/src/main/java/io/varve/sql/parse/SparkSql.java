package io.varve.sql.parse;

import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.Statement;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Parses the parts of Varve's SQL that are Spark's. Each method takes at least one token and no
 * semicolon. It throws a {@link VarveException} with line and column if they are wrong or not
 * supported.
 */
public final class SparkSql {
  private SparkSql() {}

  public static boolean isKeyword(String word) {
    return ParserToken.isKeyword(word);
  }

  public static Query query(List<Token> tokens) {
    return SparkParser.parse(
        tokens, SqlBaseParser::singleQuery, tree -> QueryBuilder.query(tree.query()));
  }

  public static Expression expression(List<Token> tokens) {
    SelectItem item =
        SparkParser.parse(
            tokens,
            SqlBaseParser::singleExpression,
            tree -> ExpressionBuilder.item(tree.namedExpression()));
    if (!item.aliases().isEmpty()) {
      throw Errors.unexpected(item.aliases().get(0));
    }
    return item.value();
  }

  static Statement dml(List<Token> tokens, UnaryOperator<String> naming) {
    return SparkParser.parse(
        tokens,
        SqlBaseParser::singleStatement,
        tree -> tree.statement().accept(new DmlBuilder(naming)));
  }
}
