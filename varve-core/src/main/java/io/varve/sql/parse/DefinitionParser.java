package io.varve.sql.parse;

import io.varve.Column;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.ColumnDefinition;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.sql.syntax.Statement.Storage;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.sql.syntax.ViewDefinition.Constraint;
import io.varve.sql.syntax.ViewDefinition.Policy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses what follows CREATE, DROP and ALTER. */
final class DefinitionParser {
  private final StatementCursor in;
  private final List<String> partitionBy = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private Optional<String> comment = Optional.empty();

  DefinitionParser(StatementCursor in) {
    this.in = in;
  }

  Statement create() {
    boolean replace = in.accept("OR REPLACE");
    in.refuse(
        "create a table or a MATERIALIZED VIEW, or use a WITH clause",
        "VIEW",
        "TEMPORARY",
        "TEMP",
        "EXTERNAL",
        "INDEX",
        "FUNCTION");
    if (in.accept("HISTORY")) {
      return new HistoryParser(in).create(ifExists(replace));
    }
    if (!replace && (in.accept("SCHEMA") || in.accept("DATABASE"))) {
      IfExists ifExists = ifExists(false);
      return new Statement.CreateSchema(in.dottedName(), ifExists);
    }
    if (in.acceptMaterialized("VIEW")) {
      return createView(ifExists(replace));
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
    String name = in.dottedName();
    if (in.sees("(") && !in.seesQuery()) {
      columns.addAll(in.list(this::column));
    }
    do {
      if (in.accept("USING")) {
        in.expect("DELTA");
      }
      if (columns.isEmpty() && in.accept("LOCATION")) {
        return new Statement.CreateLink(name, ifExists, in.string());
      }
    } while (storageClause());
    in.refuse(
        "a table lies in the lake; to read one elsewhere, give LOCATION and no columns",
        "LOCATION");
    in.refuse(
        "use PARTITIONED BY, or leave it out", "CLUSTER BY", "CLUSTERED BY", "LIKE", "OPTIONS");
    if (!columns.isEmpty() && !(in.sees("AS") || in.seesQuery())) {
      return new Statement.CreateTable(name, ifExists, columns, storage(), Optional.empty());
    } else if (!columns.isEmpty()) {
      throw in.here()
          .error(
              "a table cannot have both a list of columns and a query",
              "name and cast the columns in the query");
    }
    in.accept("AS");
    return new Statement.CreateTable(
        name, ifExists, columns, storage(), Optional.of(SparkSql.query(in.query())));
  }

  private Statement createView(IfExists ifExists) {
    String name = in.dottedName();
    List<Constraint> constraints = new ArrayList<>();
    Policy policy = Policy.AUTO;
    while (!in.accept("AS")) {
      if (in.sees("( CONSTRAINT")) {
        in.list(() -> constraints.add(constraint(constraints)));
      } else if (in.accept("REFRESH POLICY")) {
        policy =
            Stream.of(Policy.INCREMENTAL_STRICT, Policy.INCREMENTAL, Policy.AUTO, Policy.FULL)
                .filter(each -> in.accept(each.sql()))
                .findFirst()
                .orElseThrow(() -> in.expected("AUTO, INCREMENTAL [STRICT] or FULL"));
      } else if (!storageClause()) {
        throw in.expected("AS and a query");
      }
    }
    List<Token> query = in.query();
    return new Statement.CreateView(
        name,
        ifExists,
        new ViewDefinition(
            in.text(query), constraints, partitionBy, comment.orElse(null), properties, policy),
        query);
  }

  private Constraint constraint(List<Constraint> earlier) {
    in.expect("CONSTRAINT");
    Token name = in.name();
    if (earlier.stream().anyMatch(each -> each.name().equalsIgnoreCase(name.value()))) {
      throw name.error("there are two constraints named " + name.value(), "rename one of them");
    }
    in.expect("CHECK (");
    String condition = in.text(in.until("a condition"));
    in.expect(")");
    boolean drops = in.accept("ON MISMATCH DROP");
    if (!drops) {
      in.accept("ON MISMATCH FAIL");
    }
    return new Constraint(name.value(), condition, drops);
  }

  private Storage storage() {
    return new Storage(partitionBy, comment, properties);
  }

  private boolean storageClause() {
    if (in.accept("PARTITIONED BY")) {
      partitionBy.addAll(in.list(this::partitionColumn));
    } else if (in.accept("COMMENT")) {
      comment = Optional.of(in.string());
    } else if (in.accept("TBLPROPERTIES")) {
      readProperties();
    } else {
      return false;
    }
    return true;
  }

  /** With a type, it is a further column of the table. */
  private String partitionColumn() {
    String name = in.name().value();
    if (!columns.isEmpty() && !in.sees(",") && !in.sees(")")) {
      columns.add(new ColumnDefinition(new Column(name, in.type()), false, Optional.empty()));
    }
    return name;
  }

  private ColumnDefinition column() {
    in.refuse("leave it out", "CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY");
    Column column = new Column(in.name().value(), in.type());
    boolean required = in.accept("NOT NULL");
    Optional<String> note = in.accept("COMMENT") ? Optional.of(in.string()) : Optional.empty();
    in.refuse("leave it out", "DEFAULT", "GENERATED", "PRIMARY KEY", "AFTER", "FIRST");
    return new ColumnDefinition(column, required || in.accept("NOT NULL"), note);
  }

  private void readProperties() {
    for (Map.Entry<String, String> property : in.list(this::property)) {
      properties.put(property.getKey(), property.getValue());
    }
  }

  private Map.Entry<String, String> property() {
    String key = propertyKey();
    in.accept("=");
    return Map.entry(key, in.value());
  }

  private String propertyKey() {
    Token start = in.here();
    String key = in.value();
    if (key.toLowerCase(Locale.ROOT).startsWith("varve.")) {
      throw start.error("Varve keeps the property " + key + " itself", "leave it out");
    }
    return key;
  }

  Statement drop() {
    if (in.accept("SCHEMA") || in.accept("DATABASE")) {
      boolean ifExists = in.accept("IF EXISTS");
      String name = in.dottedName();
      in.refuse("drop its tables one by one", "CASCADE");
      return new Statement.DropSchema(name, ifExists);
    }
    if (in.acceptMaterialized("VIEW")) {
      boolean ifExists = in.accept("IF EXISTS");
      return new Statement.DropView(in.dottedName(), ifExists);
    }
    if (in.accept("HISTORY")) {
      boolean ifExists = in.accept("IF EXISTS");
      return new Statement.DropHistory(in.dottedName(), ifExists);
    }
    in.expect("TABLE");
    boolean ifExists = in.accept("IF EXISTS");
    return new Statement.DropTable(in.dottedName(), ifExists);
  }

  Statement alterTable() {
    String name = in.dottedName();
    if (in.accept("ADD COLUMN") || in.accept("ADD COLUMNS")) {
      if (in.sees("(")) {
        return new Statement.AddColumns(name, in.list(this::column));
      }
      do {
        columns.add(column());
      } while (in.accept(","));
      return new Statement.AddColumns(name, columns);
    } else if (in.accept("SET TBLPROPERTIES")) {
      readProperties();
      return new Statement.SetProperties(name, properties, List.of());
    } else if (in.accept("UNSET TBLPROPERTIES")) {
      in.accept("IF EXISTS");
      return new Statement.SetProperties(name, Map.of(), in.list(this::propertyKey));
    }
    in.refuse(
        "use CREATE OR REPLACE TABLE … AS SELECT",
        "DROP COLUMN",
        "RENAME",
        "ALTER COLUMN",
        "ADD CONSTRAINT");
    throw in.expected("ADD COLUMN, SET TBLPROPERTIES or UNSET TBLPROPERTIES");
  }
}
