package io.varve.statement;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.sql.Statement;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A schema is a folder of the lake. A table's first write makes its schema if need be. */
record Schemas(Catalog catalog) {
  void create(Statement.CreateSchema create) {
    Path folder = catalog.schema(create.name());
    if (Files.exists(folder) && create.ifExists() == Statement.IfExists.FAIL) {
      throw VarveException.usage(
          "the schema " + create.name() + " exists already", "add IF NOT EXISTS");
    }
    try {
      Storage.of(folder).createFolder(folder);
    } catch (IOException e) {
      throw VarveException.retry("cannot make " + folder + ": " + e, e);
    }
  }

  void drop(Statement.DropSchema drop) {
    Path folder = catalog.schema(drop.name());
    if (!Files.exists(folder)) {
      if (drop.ifExists()) {
        return;
      }
      throw VarveException.usage("there is no schema " + drop.name(), "add IF EXISTS");
    }
    DeltaTable.at(folder).dropBareFolder();
  }
}
