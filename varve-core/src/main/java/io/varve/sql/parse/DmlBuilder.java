package io.varve.sql.parse;

import static io.varve.sql.parse.ExpressionBuilder.condition;
import static io.varve.sql.parse.ExpressionBuilder.expression;
import static io.varve.sql.parse.ParseTrees.allowOnly;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.names;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unsupported;

import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.spark4.SqlBaseParser;
import io.varve.shaded.spark4.SqlBaseParser.AssignmentContext;
import io.varve.shaded.spark4.SqlBaseParser.CtesContext;
import io.varve.shaded.spark4.SqlBaseParser.DeleteFromTableContext;
import io.varve.shaded.spark4.SqlBaseParser.DmlStatementContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierListContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierReferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoReplaceBooleanCondContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoReplaceUsingContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoTableContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertOverwriteTableContext;
import io.varve.shaded.spark4.SqlBaseParser.PartitionSpecContext;
import io.varve.shaded.spark4.SqlBaseParser.SetClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.SingleInsertQueryContext;
import io.varve.shaded.spark4.SqlBaseParser.SingleStatementContext;
import io.varve.shaded.spark4.SqlBaseParser.TableAliasContext;
import io.varve.shaded.spark4.SqlBaseParser.TruncateTableContext;
import io.varve.shaded.spark4.SqlBaseParser.UpdateTableContext;
import io.varve.shaded.spark4.SqlBaseParser.WhereClauseContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Builds INSERT, UPDATE, DELETE and TRUNCATE from Spark's parse tree. */
final class DmlBuilder extends TreeBuilder<Statement> {
  private static final DmlBuilder INSTANCE = new DmlBuilder();

  private DmlBuilder() {}

  static Statement statement(SingleStatementContext node) {
    return node.statement().accept(INSTANCE);
  }

  private static Statement insert(SingleInsertQueryContext node, @Nullable CtesContext ctes) {
    InsertIntoContext into = node.insertInto();
    if (into instanceof InsertIntoReplaceBooleanCondContext
        || into instanceof InsertIntoReplaceUsingContext) {
      Token replace = token(into.getToken(SqlBaseParser.REPLACE, 0).getSymbol());
      String form =
          tokens(into).get(tokens(into).indexOf(replace) + 1).text().toUpperCase(Locale.ROOT);
      throw Errors.unsupported(replace, "REPLACE " + form, "use DELETE and then INSERT");
    } else if (!(into instanceof InsertIntoTableContext
        || into instanceof InsertOverwriteTableContext)) {
      throw unsupported(into);
    } else if (has(into, SqlBaseParser.EVOLUTION)) {
      throw Errors.unsupported(
          start(into), "WITH SCHEMA EVOLUTION", "use ALTER TABLE … ADD COLUMN first");
    }
    refusePartition(into, "give the partition columns' values in the query");
    if (has(into, SqlBaseParser.EXISTS)) {
      throw unsupported(start(into), "INSERT … IF NOT EXISTS");
    }
    allowOnly(into, IdentifierReferenceContext.class, IdentifierListContext.class);
    if (node.queryAlias != null && node.queryAlias.strictIdentifier() != null) {
      throw Errors.unexpected(start(node.queryAlias));
    }
    return new Statement.Insert(
        Token.dotted(path(into.getRuleContext(IdentifierReferenceContext.class, 0))),
        has(into, SqlBaseParser.OVERWRITE),
        names(into.getRuleContext(IdentifierListContext.class, 0)),
        has(into, SqlBaseParser.NAME),
        QueryBuilder.with(ctes, QueryBuilder.query(node.query())));
  }

  private static boolean has(ParserRuleContext node, int keyword) {
    return node.getToken(keyword, 0) != null;
  }

  private static void refusePartition(ParserRuleContext node, String next) {
    PartitionSpecContext partition = node.getRuleContext(PartitionSpecContext.class, 0);
    if (partition != null) {
      throw Errors.unsupported(start(partition), "PARTITION", next);
    }
  }

  private static Statement.Target target(
      IdentifierReferenceContext name,
      TableAliasContext alias,
      @Nullable WhereClauseContext where) {
    TableReference table =
        TableBuilder.aliased(new TableReference.Table(path(name), OptionalLong.empty()), alias);
    if (alias.identifierList() != null) {
      throw Errors.unsupported(
          start(alias.identifierList()),
          "renaming the columns of the table to change",
          "use their own names");
    }
    return new Statement.Target(Token.dotted(path(name)), table, condition(where));
  }

  /** The column may have the table's name or alias before it. */
  private static Statement.Assignment assignment(AssignmentContext node, Token table) {
    List<Token> path = path(node.key);
    List<Token> column =
        path.size() > 1 && path.get(0).value().equalsIgnoreCase(table.value())
            ? path.subList(1, path.size())
            : path;
    if (column.size() > 1) {
      throw Errors.unsupported(
          column.get(0), "setting a field of a struct", "set the whole column, with named_struct");
    }
    return new Statement.Assignment(column.get(0), expression(node.value));
  }

  @Override
  public Statement visitDmlStatement(DmlStatementContext node) {
    if (node.dmlStatementNoWith() instanceof SingleInsertQueryContext insert) {
      return insert(insert, node.ctes());
    } else if (node.ctes() != null) {
      throw Errors.unsupported(
          start(node),
          "WITH before " + start(node.dmlStatementNoWith()).text(),
          "move it into a subquery");
    }
    return node.dmlStatementNoWith().accept(this);
  }

  @Override
  public Statement visitUpdateTable(UpdateTableContext node) {
    allowOnly(
        node,
        IdentifierReferenceContext.class,
        TableAliasContext.class,
        SetClauseContext.class,
        WhereClauseContext.class);
    Statement.Target target =
        target(node.identifierReference(), node.tableAlias(), node.whereClause());
    Token table =
        target.table() instanceof TableReference.Aliased aliased
            ? aliased.alias()
            : token(node.identifierReference().stop);
    return new Statement.Update(
        target,
        each(node.setClause().assignmentList().assignment(), set -> assignment(set, table)));
  }

  @Override
  public Statement visitDeleteFromTable(DeleteFromTableContext node) {
    allowOnly(
        node, IdentifierReferenceContext.class, TableAliasContext.class, WhereClauseContext.class);
    return new Statement.Delete(
        target(node.identifierReference(), node.tableAlias(), node.whereClause()));
  }

  @Override
  public Statement visitTruncateTable(TruncateTableContext node) {
    refusePartition(node, "use DELETE with a condition");
    List<Token> name = path(node.identifierReference());
    return new Statement.Delete(
        new Statement.Target(
            Token.dotted(name),
            new TableReference.Table(name, OptionalLong.empty()),
            Optional.empty()));
  }
}
