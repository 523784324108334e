package io.varve.statement;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.WriteMode;
import io.varve.catalog.Catalog;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Optional;

/**
 * The statement that writes the rows of one Parquet file to a table, with their names and types as
 * they are.
 */
final class ParquetLoad {
  private ParquetLoad() {}

  static Statement of(
      String table, Location file, WriteMode mode, Catalog catalog, LazyEngine engine) {
    ParquetFooter footer;
    try (LazySession run = engine.start()) {
      footer = run.session().describe(file);
    }
    if (!footer.unsupported().isEmpty() || footer.columns().isEmpty()) {
      throw VarveException.data(
          "no table can hold these columns exactly: " + footer.unsupported(),
          "convert them first, and round times to microseconds");
    }
    Token at = Lexer.tokens("TABLE").get(0);
    Query rows =
        Query.Select.allOf(
            at,
            new TableReference.Computed(
                at,
                new Plan.Scan(List.of(ScanFile.whole(file)), footer.columns(), List.of(), false)));
    return mode == WriteMode.APPEND && catalog.has(table)
        ? new Statement.Insert(table, false, List.of(), true, rows)
        : new Statement.CreateTable(
            table,
            mode == WriteMode.REPLACE ? Statement.IfExists.REPLACE : Statement.IfExists.FAIL,
            List.of(),
            Statement.Storage.DEFAULT,
            Optional.of(rows));
  }
}
