package io.varve.sql.parse;

import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.antlr4.tree.RuleNode;
import io.varve.shaded.spark4.SqlBaseParserBaseVisitor;

/**
 * Builds syntax trees of one kind. An alternative of the grammar that a subclass does not override
 * is refused by name.
 */
abstract class TreeBuilder<T> extends SqlBaseParserBaseVisitor<T> {
  @Override
  public final T visitChildren(RuleNode node) {
    throw ParseTrees.unsupported((ParserRuleContext) node);
  }
}
