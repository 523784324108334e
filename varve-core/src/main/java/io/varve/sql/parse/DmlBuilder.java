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
import io.varve.shaded.spark4.SqlBaseParser.AssignmentListContext;
import io.varve.shaded.spark4.SqlBaseParser.BooleanExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.CtesContext;
import io.varve.shaded.spark4.SqlBaseParser.DeleteFromTableContext;
import io.varve.shaded.spark4.SqlBaseParser.DmlStatementContext;
import io.varve.shaded.spark4.SqlBaseParser.ExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierListContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierReferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoReplaceBooleanCondContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertIntoTableContext;
import io.varve.shaded.spark4.SqlBaseParser.InsertOverwriteTableContext;
import io.varve.shaded.spark4.SqlBaseParser.MergeIntoTableContext;
import io.varve.shaded.spark4.SqlBaseParser.MultipartIdentifierContext;
import io.varve.shaded.spark4.SqlBaseParser.NotMatchedActionContext;
import io.varve.shaded.spark4.SqlBaseParser.PartitionSpecContext;
import io.varve.shaded.spark4.SqlBaseParser.SetClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.SingleInsertQueryContext;
import io.varve.shaded.spark4.SqlBaseParser.TableAliasContext;
import io.varve.shaded.spark4.SqlBaseParser.TruncateTableContext;
import io.varve.shaded.spark4.SqlBaseParser.UpdateTableContext;
import io.varve.shaded.spark4.SqlBaseParser.WhereClauseContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.TableReference;
import io.varve.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds INSERT, UPDATE, DELETE, MERGE and TRUNCATE from Spark's parse tree. */
final class DmlBuilder extends TreeBuilder<Statement> {
  private final UnaryOperator<String> naming;

  DmlBuilder(UnaryOperator<String> naming) {
    this.naming = naming;
  }

  private String tableName(IdentifierReferenceContext name) {
    return naming.apply(Token.dotted(path(name)));
  }

  private Statement insert(SingleInsertQueryContext node, @Nullable CtesContext ctes) {
    InsertIntoContext into = node.insertInto();
    boolean replaces =
        into instanceof InsertIntoReplaceBooleanCondContext && has(into, SqlBaseParser.WHERE);
    if (!replaces && has(into, SqlBaseParser.REPLACE)) {
      Token replace = token(into.getToken(SqlBaseParser.REPLACE, 0).getSymbol());
      String form =
          tokens(into).get(tokens(into).indexOf(replace) + 1).text().toUpperCase(Locale.ROOT);
      throw Errors.unsupported(replace, "REPLACE " + form, "use REPLACE WHERE, or MERGE");
    } else if (!(replaces
        || into instanceof InsertIntoTableContext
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
    allowOnly(
        into,
        IdentifierReferenceContext.class,
        IdentifierListContext.class,
        TableAliasContext.class,
        BooleanExpressionContext.class);
    if (node.queryAlias != null && node.queryAlias.strictIdentifier() != null) {
      throw Errors.unexpected(start(node.queryAlias));
    }
    Statement.Insert insert =
        new Statement.Insert(
            tableName(into.getRuleContext(IdentifierReferenceContext.class, 0)),
            has(into, SqlBaseParser.OVERWRITE),
            names(into.getRuleContext(IdentifierListContext.class, 0)),
            has(into, SqlBaseParser.NAME),
            QueryBuilder.with(ctes, QueryBuilder.query(node.query())));
    return into instanceof InsertIntoReplaceBooleanCondContext some
        ? new Statement.ReplaceWhere(
            target(some.identifierReference(), some.tableAlias(), some), insert)
        : insert;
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

  private Statement.Target target(
      IdentifierReferenceContext name, TableAliasContext alias, @Nullable ParserRuleContext where) {
    TableReference table = TableBuilder.aliased(new TableReference.Table(path(name)), alias);
    if (alias.identifierList() != null) {
      throw Errors.unsupported(
          start(alias.identifierList()),
          "renaming the columns of the table to change",
          "use their own names");
    }
    return new Statement.Target(tableName(name), table, condition(where));
  }

  /** The column may have the table's name or alias before it. */
  private static Statement.Assignment assignment(
      MultipartIdentifierContext key, ExpressionContext value, Statement.Target target) {
    Token table = target.table().qualifier().orElseThrow();
    List<Token> path = path(key);
    List<Token> column =
        path.size() > 1 && path.get(0).value().equalsIgnoreCase(table.value())
            ? path.subList(1, path.size())
            : path;
    if (column.size() > 1) {
      throw Errors.unsupported(
          column.get(0), "setting a field of a struct", "set the whole column, with named_struct");
    }
    return new Statement.Assignment(column.get(0), expression(value));
  }

  private static List<Statement.Assignment> assignments(
      @Nullable AssignmentListContext list, Statement.Target target) {
    return list == null
        ? List.of()
        : each(list.assignment(), set -> assignment(set.key, set.value, target));
  }

  private Statement merge(MergeIntoTableContext node, @Nullable CtesContext ctes) {
    Statement.Target target = target(node.target, node.targetAlias, null);
    TableReference given =
        node.source == null
            ? new TableReference.Derived(
                start(node.sourceQuery), QueryBuilder.query(node.sourceQuery))
            : new TableReference.Table(path(node.source));
    TableReference source = TableBuilder.aliased(given, node.sourceAlias);
    if (ctes != null) {
      TableReference inner =
          new TableReference.Derived(
              source.at(), QueryBuilder.with(ctes, Query.Select.allOf(source.at(), source)));
      source =
          source
              .qualifier()
              .<TableReference>map(name -> new TableReference.Aliased(inner, name, List.of()))
              .orElse(inner);
    }
    if (node.matchedClause().size()
            + node.notMatchedClause().size()
            + node.notMatchedBySourceClause().size()
        == 0) {
      throw start(node)
          .error(
              "this MERGE has no WHEN clause", "say what to do WHEN MATCHED or WHEN NOT MATCHED");
    }
    return new Statement.Merge(
        target.name(),
        target.table(),
        source,
        expression(node.mergeCondition),
        has(node, SqlBaseParser.EVOLUTION),
        clauses(
            node.matchedClause(),
            when ->
                clause(
                    when,
                    when.matchedAction(),
                    assignments(when.matchedAction().assignmentList(), target))),
        clauses(
            node.notMatchedClause(),
            when ->
                clause(when, when.notMatchedAction(), inserted(when.notMatchedAction(), target))),
        clauses(
            node.notMatchedBySourceClause(),
            when ->
                clause(
                    when,
                    when.notMatchedBySourceAction(),
                    assignments(when.notMatchedBySourceAction().assignmentList(), target))));
  }

  private static <C> List<Statement.Merge.Clause> clauses(
      List<C> nodes, Function<C, Statement.Merge.Clause> builder) {
    List<Statement.Merge.Clause> clauses = each(nodes, builder);
    for (int i = 1; i < clauses.size(); i++) {
      if (clauses.get(i - 1).condition().isEmpty()) {
        throw clauses
            .get(i)
            .at()
            .error(
                "this clause can never apply, since the one before it has no condition",
                "give that one a condition with AND");
      }
    }
    return clauses;
  }

  private static Statement.Merge.Clause clause(
      ParserRuleContext when, ParserRuleContext action, List<Statement.Assignment> assignments) {
    return new Statement.Merge.Clause(
        start(when),
        has(when, SqlBaseParser.AND) ? condition(when) : Optional.empty(),
        has(action, SqlBaseParser.DELETE),
        assignments);
  }

  private static List<Statement.Assignment> inserted(
      NotMatchedActionContext action, Statement.Target target) {
    List<MultipartIdentifierContext> columns =
        action.columns == null ? List.of() : action.columns.multipartIdentifier();
    if (columns.size() != action.expression().size()) {
      throw start(action)
          .error(
              "this INSERT has "
                  + Words.count(columns.size(), "column")
                  + " and "
                  + Words.count(action.expression().size(), "value"),
              "give one value for each column");
    }
    return IntStream.range(0, columns.size())
        .mapToObj(i -> assignment(columns.get(i), action.expression(i), target))
        .toList();
  }

  @Override
  public Statement visitDmlStatement(DmlStatementContext node) {
    if (node.dmlStatementNoWith() instanceof SingleInsertQueryContext insert) {
      return insert(insert, node.ctes());
    } else if (node.dmlStatementNoWith() instanceof MergeIntoTableContext merge) {
      return merge(merge, node.ctes());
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
    return new Statement.Update(target, assignments(node.setClause().assignmentList(), target));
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
            naming.apply(Token.dotted(name)), new TableReference.Table(name), Optional.empty()));
  }
}
