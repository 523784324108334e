package io.varve.sql.parse;

import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Parses what follows ALTER and COMMENT ON, other than for a history. */
record AlterParser(StatementCursor in) {
  Statement rename(Statement.Rename.Kind kind) {
    String name = in.tableName();
    in.refuse("use CREATE OR REPLACE", "AS", "SET", "UNSET");
    in.expect("RENAME TO");
    return new Statement.Rename(kind, name, in.tableName());
  }

  Statement table() {
    String name = in.tableName();
    TableClauses clauses = new TableClauses(in);
    if (in.accept("ADD COLUMN") || in.accept("ADD COLUMNS")) {
      return new Statement.AddColumns(name, listed(clauses::readColumn));
    } else if (in.accept("SET TBLPROPERTIES")) {
      clauses.readProperties();
      return new Statement.SetProperties(name, clauses.storage().properties(), List.of());
    } else if (in.accept("UNSET TBLPROPERTIES")) {
      in.accept("IF EXISTS");
      return new Statement.SetProperties(name, Map.of(), in.list(clauses::propertyKey));
    } else if (in.accept("RENAME TO")) {
      return new Statement.Rename(Statement.Rename.Kind.TABLE, name, in.tableName());
    } else if (in.accept("RENAME COLUMN")) {
      String column = column();
      in.expect("TO");
      return new Statement.RenameColumn(name, column, in.name().value());
    } else if (in.accept("DROP COLUMN") || in.accept("DROP COLUMNS")) {
      boolean ifExists = in.accept("IF EXISTS");
      return new Statement.DropColumns(name, listed(this::column), ifExists);
    } else if (in.accept("DROP FEATURE")) {
      return dropFeature(name);
    } else if (in.sees("CLUSTER BY") && clauses.readClause()) {
      return new Statement.ClusterBy(name, clauses.storage().clusterBy());
    } else if (in.accept("ALTER") || in.accept("CHANGE")) {
      in.accept("COLUMN");
      return alterColumn(name, column());
    }
    in.refuse("check the rows in a MATERIALIZED VIEW with a CONSTRAINT", "ADD CONSTRAINT");
    throw in.expected(
        "ADD COLUMN, ALTER COLUMN, DROP COLUMN, RENAME, CLUSTER BY, DROP FEATURE, SET TBLPROPERTIES or UNSET TBLPROPERTIES");
  }

  /** With or without parentheses. */
  private <T> List<T> listed(Supplier<T> item) {
    if (in.sees("(")) {
      return in.list(item);
    }
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (in.accept(","));
    return items;
  }

  private String column() {
    Token column = in.name();
    if (in.sees(".")) {
      throw Errors.unsupported(
          column, "changing a field of a struct", "use CREATE OR REPLACE TABLE … AS SELECT");
    }
    return column.value();
  }

  private Statement dropFeature(String name) {
    Token feature = in.here();
    if (!in.value().equalsIgnoreCase("deletionVectors")) {
      throw Errors.unsupported(
          feature,
          "dropping the feature " + feature.value(),
          "only deletionVectors can be dropped");
    }
    in.refuse("leave it out: the versions so far stay readable", "TRUNCATE HISTORY");
    return new Statement.SetProperties(
        name, Map.of("delta.enableDeletionVectors", "false"), List.of());
  }

  private Statement alterColumn(String name, String column) {
    if (in.accept("TYPE")) {
      return new Statement.ChangeType(name, column, in.type());
    } else if (in.accept("COMMENT")) {
      return new Statement.Comment(name, Optional.of(column), in.string());
    } else if (in.accept("SET NOT NULL")) {
      return new Statement.ChangeNullability(name, column, true);
    } else if (in.accept("DROP NOT NULL")) {
      return new Statement.ChangeNullability(name, column, false);
    }
    in.refuse(
        "use CREATE OR REPLACE TABLE … AS SELECT", "SET DEFAULT", "DROP DEFAULT", "FIRST", "AFTER");
    throw in.expected("TYPE, COMMENT, SET NOT NULL or DROP NOT NULL");
  }

  Statement comment() {
    boolean ofColumn = in.accept("COLUMN");
    if (!ofColumn
        && !in.accept("TABLE")
        && !in.accept("VIEW")
        && !in.accept("HISTORY")
        && !in.acceptMaterialized("VIEW")) {
      throw in.expected("TABLE, VIEW or COLUMN");
    }
    List<String> parts = new ArrayList<>();
    do {
      parts.add(in.name().value());
    } while (in.accept("."));
    if (ofColumn && parts.size() < 2) {
      throw in.expected("a table, a dot and a column");
    }
    Optional<String> column =
        ofColumn ? Optional.of(parts.remove(parts.size() - 1)) : Optional.empty();
    in.expect("IS");
    return new Statement.Comment(
        in.naming().apply(String.join(".", parts)), column, in.accept("NULL") ? "" : in.string());
  }
}
