package io.varve.sql.parse;

import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.IfExists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Parses what follows CREATE and DROP. */
record DefinitionParser(StatementCursor in) {
  Statement create() {
    boolean refreshes = in.accept("OR REFRESH");
    boolean replace = refreshes || in.accept("OR REPLACE");
    in.refuse(
        "use a MATERIALIZED VIEW, which is incremental too; for files, COPY INTO or a HISTORY",
        "STREAMING",
        "INCREMENTAL LIVE");
    in.refuse(
        "create a table or a view, or use a WITH clause",
        "EXTERNAL",
        "INDEX",
        "FUNCTION",
        "GLOBAL");
    // A pipeline's private tables, and its views, are stored like any others.
    boolean temporary = in.accept("TEMPORARY") || in.accept("TEMP") || in.accept("PRIVATE");
    if (in.acceptMaterialized("VIEW") || in.accept("LIVE TABLE")) {
      return new ViewParser(in).materialized(ifExists(replace), refreshes);
    } else if (in.accept("LIVE VIEW")) {
      return new ViewParser(in).plain(IfExists.REPLACE, false);
    } else if (in.accept("VIEW")) {
      return new ViewParser(in).plain(ifExists(replace), temporary);
    } else if (temporary || refreshes) {
      in.refuse(
          "create a TEMPORARY VIEW, a table or a MATERIALIZED VIEW",
          "TABLE",
          "FUNCTION",
          "VARIABLE",
          "STREAMING");
      throw in.expected("VIEW or MATERIALIZED VIEW");
    } else if (in.accept("HISTORY")) {
      return new HistoryParser(in).create(ifExists(replace));
    } else if (!replace && (in.accept("SCHEMA") || in.accept("DATABASE"))) {
      IfExists ifExists = ifExists(false);
      return new Statement.CreateSchema(
          in.schemaName(),
          ifExists,
          in.accept("COMMENT") ? Optional.of(in.string()) : Optional.empty());
    }
    in.expect("TABLE");
    return createTable(ifExists(replace));
  }

  private IfExists ifExists(boolean replace) {
    if (replace && in.sees("IF NOT EXISTS")) {
      throw in.here()
          .error("OR REPLACE and IF NOT EXISTS contradict each other", "leave one of them out");
    }
    return replace ? IfExists.REPLACE : in.accept("IF NOT EXISTS") ? IfExists.KEEP : IfExists.FAIL;
  }

  private Statement createTable(IfExists ifExists) {
    String name = in.tableName();
    TableClauses clauses = new TableClauses(in);
    boolean listed = in.sees("(") && !in.seesQuery();
    if (listed) {
      in.list(clauses::readColumn);
    }
    do {
      if (!listed && in.accept("LOCATION")) {
        return new Statement.CreateLink(name, ifExists, in.string());
      }
    } while (clauses.readClause());
    if (in.accept("FROM FILES")) {
      return new Statement.CreateFileTable(
          name,
          ifExists,
          clauses.columns(),
          clauses.storage(),
          in.string(),
          in.accept("OPTIONS") ? in.list(in::option) : List.of());
    }
    in.refuse(
        "a table lies in the lake; to read one elsewhere, give LOCATION and no columns",
        "LOCATION");
    in.refuse(
        "use PARTITIONED BY or CLUSTER BY, or leave it out", "CLUSTERED BY", "LIKE", "OPTIONS");
    if (listed && (in.sees("AS") || in.seesQuery())) {
      throw in.here()
          .error(
              "a table cannot have both a list of columns and a query",
              "name and cast the columns in the query");
    }
    in.accept("AS");
    return new Statement.CreateTable(
        name,
        ifExists,
        clauses.columns(),
        clauses.storage(),
        listed ? Optional.empty() : Optional.of(SparkSql.query(in.query())));
  }

  Statement drop() {
    if (in.accept("SCHEMA") || in.accept("DATABASE")) {
      boolean ifExists = in.accept("IF EXISTS");
      return new Statement.DropSchema(
          in.schemaName(), ifExists, !in.accept("RESTRICT") && in.accept("CASCADE"));
    } else if (in.acceptMaterialized("VIEW")) {
      return drop(Statement.DropView::new);
    } else if (in.accept("VIEW")) {
      return drop(Statement.DropPlainView::new);
    } else if (in.accept("HISTORY")) {
      return drop(Statement.DropHistory::new);
    }
    in.expect("TABLE");
    return drop(Statement.DropTable::new);
  }

  private Statement drop(BiFunction<String, Boolean, Statement> statement) {
    boolean ifExists = in.accept("IF EXISTS");
    return statement.apply(in.tableName(), ifExists);
  }
}
