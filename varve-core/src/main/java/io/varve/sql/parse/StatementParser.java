package io.varve.sql.parse;

import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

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
    in.refuse("use INSERT, UPDATE and DELETE; for Type 2 history, CREATE HISTORY", "MERGE");
    in.refuse(
        "each statement is a commit of its own",
        "BEGIN",
        "START TRANSACTION",
        "COMMIT",
        "ROLLBACK");
    in.refuse(
        "docs/sql.md lists the statements",
        "USE",
        "SET",
        "RESTORE",
        "EXPLAIN",
        "DESCRIBE HISTORY",
        "DESCRIBE DETAIL");
    if (in.seesDml()) {
      return dml();
    } else if (in.seesQuery() || in.sees("FROM")) {
      return new Statement.QueryStatement(SparkSql.query(in.rest()));
    } else if (in.accept("CREATE")) {
      return definitions.create();
    } else if (in.accept("DROP")) {
      return definitions.drop();
    } else if (in.accept("ALTER TABLE")) {
      return definitions.alterTable();

    } else if (in.accept("COPY INTO")) {
      return copyInto();
    } else if (in.accept("OPTIMIZE")) {
      String name = in.dottedName();
      in.refuse("optimize the whole table", "WHERE", "ZORDER");
      return new Statement.Optimize(name);
    } else if (in.accept("VACUUM")) {
      return vacuum();
    } else if (in.accept("DESCRIBE") || in.accept("DESC")) {
      in.accept("TABLE");
      return new Statement.Describe(in.dottedName());
    } else if (in.accept("SHOW TABLES")) {
      return new Statement.ShowTables(schema());
    } else if (in.accept("SHOW TBLPROPERTIES")) {
      return new Statement.ShowProperties(in.dottedName());
    }
    HistoryParser histories = new HistoryParser(in);
    if (in.accept("REFRESH HISTORY")) {
      return histories.refresh();
    } else if (in.accept("FREEZE HISTORY")) {
      return new Statement.FreezeHistory(in.dottedName());
    } else if (in.accept("REOPEN HISTORY")) {
      return histories.reopen();
    } else if (in.accept("ALTER HISTORY")) {
      return histories.alter();
    } else if (in.accept("SHOW CREATE HISTORY")) {
      return new Statement.ShowHistory(in.dottedName(), Statement.ShowHistory.What.DEFINITION);
    } else if (in.accept("SHOW SNAPSHOTS")) {
      return new Statement.ShowHistory(in.dottedName(), Statement.ShowHistory.What.SNAPSHOTS);
    } else if (in.accept("SHOW BATCHES")) {
      return new Statement.ShowHistory(in.dottedName(), Statement.ShowHistory.What.BATCHES);
    }
    if (in.accept("REFRESH") && in.acceptMaterialized("VIEW")) {
      return new Statement.RefreshView(in.dottedName(), in.accept("FULL"));
    } else if (in.accept("SHOW CREATE") && in.acceptMaterialized("VIEW")) {
      return new Statement.ShowCreateView(in.dottedName());
    } else if (in.accept("SHOW") && in.acceptMaterialized("VIEWS")) {
      return new Statement.ShowViews(schema());
    }
    throw in.expected("a statement that Varve supports");
  }

  private Optional<String> schema() {
    return in.accept("IN") || in.accept("FROM") ? Optional.of(in.dottedName()) : Optional.empty();
  }

  private Statement dml() {
    List<Token> tokens = in.rest();
    for (Token token : tokens.get(0).is("TRUNCATE") ? tokens : List.<Token>of()) {
      if (token.is("WHERE")) {
        throw token.error(
            "TRUNCATE removes all rows, and takes no WHERE", "use DELETE FROM … WHERE");
      }
    }
    return SparkSql.dml(tokens);
  }

  private Statement copyInto() {
    String name = in.dottedName();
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
    String name = in.dottedName();
    if (!in.accept("RETAIN")) {
      return new Statement.Vacuum(name, Optional.empty());
    }
    Duration retain =
        Duration.ofSeconds(in.number().multiply(BigDecimal.valueOf(3600)).longValue());
    in.expect("HOURS");
    return new Statement.Vacuum(name, Optional.of(retain));
  }
}
