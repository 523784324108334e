package io.varve.sql;

import io.varve.sql.Statement.Assignment;
import io.varve.sql.Statement.Target;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses one statement. Those that define things are {@link DefinitionParser}'s. */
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
    if (in.seesQuery()) {
      return new Statement.Query(in.query());
    } else if (in.accept("CREATE")) {
      return definitions.create();
    } else if (in.accept("DROP")) {
      return definitions.drop();
    } else if (in.accept("ALTER TABLE")) {
      return definitions.alterTable();
    } else if (in.accept("INSERT")) {
      return insert();
    } else if (in.accept("UPDATE")) {
      return update();
    } else if (in.accept("DELETE FROM") || in.accept("TRUNCATE TABLE")) {
      return new Statement.Delete(where(table()));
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

  private Statement insert() {
    boolean overwrite = in.accept("OVERWRITE");
    if (!overwrite) {
      in.expect("INTO");
    }
    in.accept("TABLE");
    String name = in.dottedName();
    in.refuse("give the partition columns' values in the query", "PARTITION");
    in.refuse("use DELETE and then INSERT", "REPLACE WHERE");
    List<Token> columns = in.sees("(") && !in.seesQuery() ? in.list(in::name) : List.of();
    return new Statement.Insert(
        name, overwrite, columns, columns.isEmpty() && in.accept("BY NAME"), in.query());
  }

  private Statement update() {
    Target table = table();
    in.expect("SET");
    List<Assignment> assignments = new ArrayList<>();
    do {
      Token column = in.name();
      if (column.value().equalsIgnoreCase(table.from().get(table.from().size() - 1).value())
          && in.accept(".")) {
        column = in.name();
      }
      if (in.sees(".")) {
        throw column.error(
            "setting a field of a struct is not supported",
            "set the whole column, with named_struct");
      }
      in.expect("=");
      assignments.add(new Assignment(column, in.until("a value", ",", "WHERE")));
    } while (in.accept(","));
    return new Statement.Update(where(table), assignments);
  }

  private Target table() {
    List<Token> from = in.until("a table", "SET", "WHERE");
    StatementCursor parts = in.over(from);
    String name = parts.dottedName();
    if (parts.accept("AS") || !parts.atEnd()) {
      parts.name();
    }
    parts.expectEnd();
    return new Target(name, from, List.of());
  }

  private Target where(Target table) {
    return in.accept("WHERE")
        ? new Target(table.name(), table.from(), in.until("a condition"))
        : table;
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
