package io.varve.statement;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.sql.syntax.Statement;

/** A schema is a folder of the lake. A table's first write makes its schema if need be. */
record Schemas(Catalog catalog) {
  void create(Statement.CreateSchema create) {
    if (catalog.hasSchema(create.name()) && create.ifExists() == Statement.IfExists.FAIL) {
      throw VarveException.usage(
          "the schema " + create.name() + " exists already", "add IF NOT EXISTS");
    }
    catalog.createSchema(create.name());
  }

  void drop(Statement.DropSchema drop) {
    if (!catalog.hasSchema(drop.name())) {
      if (drop.ifExists()) {
        return;
      }
      throw VarveException.usage("there is no schema " + drop.name(), "add IF EXISTS");
    }
    catalog.table(drop.name()).dropBareFolder();
  }
}
