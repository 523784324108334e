package io.varve.sql.parse;

import io.varve.Column;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement.ColumnDefinition;
import io.varve.sql.syntax.Statement.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Collects the columns and the storage clauses of one statement. */
final class TableClauses {
  private final StatementCursor in;
  private final List<String> partitionBy = new ArrayList<>();
  private final List<String> clusterBy = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private Optional<String> comment = Optional.empty();

  TableClauses(StatementCursor in) {
    this.in = in;
  }

  List<ColumnDefinition> columns() {
    return List.copyOf(columns);
  }

  Storage storage() {
    return new Storage(partitionBy, clusterBy, comment, properties);
  }

  /** Reads one storage clause, and returns whether there was one. */
  boolean readClause() {
    if (in.accept("USING")) {
      in.expect("DELTA");
    } else if (in.accept("PARTITIONED BY")) {
      partitionBy.addAll(in.list(this::partitionColumn));
    } else if (in.accept("CLUSTER BY")) {
      // AUTO leaves the choice to the engine, and Varve's is to keep the order that it has.
      clusterBy.addAll(in.accept("AUTO") || in.accept("NONE") ? List.of() : in.names());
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

  ColumnDefinition readColumn() {
    in.refuse("leave it out", "CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY");
    Column column = new Column(in.name().value(), in.type());
    boolean required = in.accept("NOT NULL");
    Optional<String> note = in.accept("COMMENT") ? Optional.of(in.string()) : Optional.empty();
    in.refuse("leave it out", "DEFAULT", "GENERATED", "PRIMARY KEY", "AFTER", "FIRST");
    columns.add(new ColumnDefinition(column, required || in.accept("NOT NULL"), note));
    return columns.get(columns.size() - 1);
  }

  void readProperties() {
    for (Map.Entry<String, String> property : in.list(this::property)) {
      properties.put(property.getKey(), property.getValue());
    }
  }

  private Map.Entry<String, String> property() {
    String key = propertyKey();
    in.accept("=");
    return Map.entry(key, in.value());
  }

  String propertyKey() {
    Token start = in.here();
    String key = in.value();
    if (key.toLowerCase(Locale.ROOT).startsWith("varve.")) {
      throw start.error("Varve keeps the property " + key + " itself", "leave it out");
    }
    return key;
  }
}
