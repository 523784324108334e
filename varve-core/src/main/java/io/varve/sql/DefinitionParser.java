package io.varve.sql;

import io.varve.Column;
import io.varve.sql.Statement.ColumnDefinition;
import io.varve.sql.Statement.IfExists;
import io.varve.sql.Statement.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Parses what follows CREATE, DROP and ALTER. */
final class DefinitionParser {
  private final Cursor in;
  private final List<String> partitionBy = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private Optional<String> comment = Optional.empty();

  DefinitionParser(Cursor in) {
    this.in = in;
  }

  Statement create() {
    boolean replace = in.accept("OR REPLACE");
    in.refuse(
        "create a table, or use a WITH clause",
        "VIEW",
        "TEMPORARY",
        "TEMP",
        "EXTERNAL",
        "INDEX",
        "FUNCTION");
    in.refuse("use varve track", "HISTORY");
    if (!replace && (in.accept("SCHEMA") || in.accept("DATABASE"))) {
      IfExists ifExists = ifExists(false);
      return new Statement.CreateSchema(in.dottedName(), ifExists);
    }
    in.expect("TABLE");
    return createTable(ifExists(replace));
  }

  private IfExists ifExists(boolean replace) {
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
      return new Statement.CreateTable(name, ifExists, columns, storage(), List.of());
    } else if (!columns.isEmpty()) {
      throw in.here()
          .error(
              "a table cannot have both a list of columns and a query",
              "name and cast the columns in the query");
    }
    in.accept("AS");
    return new Statement.CreateTable(name, ifExists, columns, storage(), in.query());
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
