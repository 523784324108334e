package io.varve.statement;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.table.TableKind;
import java.util.function.BooleanSupplier;

/** What the CREATE of a view or a history would do. */
enum Effect {
  CREATE,
  REBUILD,
  KEEP;

  static Effect of(
      Catalog catalog, String name, TableKind kind, IfExists ifExists, BooleanSupplier unchanged) {
    catalog.place(name);
    if (!catalog.has(name)) {
      return CREATE;
    }
    Writes.requireRole(name, catalog.role(name), kind);
    if (ifExists == IfExists.FAIL) {
      throw VarveException.usage(
          name + " exists already", "use CREATE OR REPLACE, or add IF NOT EXISTS");
    }
    return ifExists == IfExists.KEEP || unchanged.getAsBoolean() ? KEEP : REBUILD;
  }
}
