package io.varve.sql.parse;

import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.TableReference;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Parses one statement. It hands queries and DML to {@link SparkSql}, and definitions to {@link
 * DefinitionParser}.
 */
final class StatementParser {
  private final StatementCursor in;

  StatementParser(StatementCursor in) {
    this.in = in;
  }

  Statement parse() {
    Statement statement = statement();
    in.expectEnd();
    return statement;
  }

  private Statement statement() {
    DefinitionParser definitions = new DefinitionParser(in);

    in.refuse(
        "each statement is a commit of its own",
        "BEGIN",
        "START TRANSACTION",
        "COMMIT",
        "ROLLBACK");
    in.refuse("docs/sql.md lists the statements", "USE", "SET", "EXPLAIN", "DESCRIBE DETAIL");
    if (in.seesDml()) {
      return dml();
    } else if (in.seesQuery() || in.sees("FROM")) {
      return new Statement.QueryStatement(SparkSql.query(in.rest()));
    } else if (in.accept("CREATE")) {
      return definitions.create();
    } else if (in.accept("DROP")) {
      return definitions.drop();
    } else if (in.accept("ALTER TABLE")) {
      return new AlterParser(in).table();
    } else if (in.accept("ALTER VIEW")) {
      return new AlterParser(in).rename(Statement.Rename.Kind.PLAIN_VIEW);
    } else if (in.accept("ALTER MATERIALIZED VIEW") || in.accept("ALTER MATERIALIZED LAKE VIEW")) {
      return new AlterParser(in).rename(Statement.Rename.Kind.MATERIALIZED_VIEW);
    } else if (in.accept("COMMENT ON")) {
      return new AlterParser(in).comment();
    } else if (in.accept("RESTORE")) {
      return restore();

    } else if (in.accept("COPY INTO")) {
      return copyInto();
    } else if (in.accept("OPTIMIZE")) {
      String name = in.tableName();
      in.refuse("optimize the whole table", "WHERE", "ZORDER");
      return new Statement.Optimize(name);
    } else if (in.accept("VACUUM")) {
      return vacuum();
    } else if (in.accept("DESCRIBE") || in.accept("DESC")) {
      return describe();
    } else if (in.accept("SHOW VIEWS")) {
      return new Statement.ShowPlainViews(schema());
    } else if (in.accept("SHOW SCHEMAS") || in.accept("SHOW DATABASES")) {
      return new Statement.ShowSchemas();
    } else if (in.accept("SHOW TABLES")) {
      return new Statement.ShowTables(schema());
    } else if (in.accept("SHOW TBLPROPERTIES")) {
      return new Statement.ShowProperties(in.tableName());
    }
    HistoryParser histories = new HistoryParser(in);
    if (in.accept("REFRESH HISTORY")) {
      return histories.refresh();
    } else if (in.accept("FREEZE HISTORY")) {
      return new Statement.FreezeHistory(in.tableName());
    } else if (in.accept("REOPEN HISTORY")) {
      return histories.reopen();
    } else if (in.accept("ALTER HISTORY")) {
      return histories.alter();
    } else if (in.accept("SHOW CREATE HISTORY")) {
      return new Statement.ShowHistory(in.tableName(), Statement.ShowHistory.What.DEFINITION);
    } else if (in.accept("SHOW SNAPSHOTS")) {
      return new Statement.ShowHistory(in.tableName(), Statement.ShowHistory.What.SNAPSHOTS);
    } else if (in.accept("SHOW BATCHES")) {
      return new Statement.ShowHistory(in.tableName(), Statement.ShowHistory.What.BATCHES);
    }
    if (in.accept("REFRESH") && in.acceptMaterialized("VIEW")) {
      return new Statement.RefreshView(in.tableName(), in.accept("FULL"));
    } else if (in.accept("SHOW CREATE") && (in.acceptMaterialized("VIEW") || in.accept("VIEW"))) {
      return new Statement.ShowCreateView(in.tableName());
    } else if (in.accept("SHOW") && in.acceptMaterialized("VIEWS")) {
      return new Statement.ShowViews(schema());
    }
    throw in.expected("a statement that Varve supports");
  }

  private Optional<String> schema() {
    return in.accept("IN") || in.accept("FROM") ? Optional.of(in.schemaName()) : Optional.empty();
  }

  /** A table may be called {@code history}. */
  private Statement describe() {
    if (!in.sees("HISTORY .") && in.remaining() > 1 && in.accept("HISTORY")) {
      String name = in.tableName();
      return new Statement.DescribeHistory(
          name,
          in.accept("LIMIT") ? OptionalLong.of(in.number().longValue()) : OptionalLong.empty());
    }
    in.accept("TABLE");
    return new Statement.Describe(in.tableName());
  }

  /** What follows RESTORE is read as a table with its version. */
  private Statement restore() {
    Token start = in.here();
    in.accept("TABLE");
    List<Token> query =
        new ArrayList<>(
            List.of(start.implied("SELECT"), start.implied("*"), start.implied("FROM")));
    query.addAll(
        in.until("a table", "TO VERSION", "TO TIMESTAMP", "VERSION AS OF", "TIMESTAMP AS OF"));
    in.accept("TO");
    if (in.atEnd()) {
      throw in.expected("TO VERSION AS OF or TO TIMESTAMP AS OF");
    }
    query.addAll(in.rest());
    if (SparkSql.query(query) instanceof Query.Select select
        && select.where().isEmpty()
        && select.from().orElseThrow() instanceof TableReference.Table table) {
      return new Statement.Restore(in.naming().apply(Token.dotted(table.path())), table);
    }
    throw start.error(
        "RESTORE takes a table and one of its versions",
        "write RESTORE TABLE t TO VERSION AS OF 3");
  }

  private Statement dml() {
    List<Token> tokens = in.rest();
    for (Token token : tokens.get(0).is("TRUNCATE") ? tokens : List.<Token>of()) {
      if (token.is("WHERE")) {
        throw token.error(
            "TRUNCATE removes all rows, and takes no WHERE", "use DELETE FROM … WHERE");
      }
    }
    return SparkSql.dml(tokens, in.naming());
  }

  private Statement copyInto() {
    String name = in.tableName();
    in.expect("FROM");
    String path = in.string();
    if (in.accept("FILEFORMAT")) {
      // A file's extension says what it is.
      in.expect("=");
      in.name();
    }
    return new Statement.CopyInto(
        name, path, in.accept("OPTIONS") ? in.list(in::option) : List.of());
  }

  private Statement vacuum() {
    String name = in.tableName();
    if (!in.accept("RETAIN")) {
      return new Statement.Vacuum(name, Optional.empty());
    }
    Duration retain =
        Duration.ofSeconds(in.number().multiply(BigDecimal.valueOf(3600)).longValue());
    in.expect("HOURS");
    return new Statement.Vacuum(name, Optional.of(retain));
  }
}
