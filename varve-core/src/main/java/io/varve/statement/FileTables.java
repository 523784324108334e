package io.varve.statement;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Layouts;
import io.varve.catalog.Outcome;
import io.varve.landing.CopyOptions;
import io.varve.landing.FileTable;
import io.varve.landing.FileTableRun;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.refresh.Readers;
import io.varve.refresh.Refresher;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.ColumnDefinition;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.sql.syntax.TableReference;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The statements of tables from files. */
record FileTables(Catalog catalog, Writes writes) {
  /** Run again unchanged, it only refreshes the table. */
  void create(Statement.CreateFileTable create) {
    catalog.place(create.name());
    String name = Catalog.canonical(create.name());
    FileTable.Source source = source(create);
    new Refresher(catalog, writes.engine())
        .step(
            name,
            (graph, run) -> {
              Optional<TableVersion> base =
                  graph.catalog().has(name)
                      ? Optional.of(graph.pins().get(name))
                      : Optional.empty();
              if (base.isPresent() && create.ifExists() == IfExists.KEEP) {
                return Outcome.none("it exists already", base.get().version());
              } else if (base.isPresent()
                  && (create.ifExists() == IfExists.FAIL
                      || catalog.isLink(name)
                      || !FileTable.is(base.get()))) {
                throw VarveException.usage(
                    name + " exists already",
                    "choose another name; only a table from files can be replaced by one, with CREATE OR REPLACE");
              }
              Optional<FileTable> stored = base.map(table -> FileTable.of(name, table));
              FileTableRun load = new FileTableRun(name, graph.catalog(), stored, source, run);
              List<Column> columns = columns(create, load);
              if (new Scope(columns, 0).has(FileTable.FILE.name())) {
                throw VarveException.usage(
                    name + " gets the column _file by itself", "leave it out of the list");
              }
              List<Column> all = Positions.concat(columns, List.of(FileTable.FILE));
              if (stored
                  .filter(table -> isDefinedAs(create, table, all, run.listener()))
                  .isPresent()) {
                return load.refresh(false);
              }
              Readers.requireFit(name, all, graph);
              return load.define(
                  columns,
                  () -> begin(create, graph.catalog().table(name), base, all, run.listener()));
            });
  }

  /** Whether a table from files has this source, these columns and this layout already. */
  static boolean isDefinedAs(
      Statement.CreateFileTable create, FileTable table, List<Column> all, Listener listener) {
    return table.source().equals(source(create))
        && isUnchanged(
            table.table(),
            () -> begin(create, table.table().table(), Optional.of(table.table()), all, listener));
  }

  static FileTable.Source source(Statement.CreateFileTable create) {
    return new FileTable.Source(
        Location.of(create.path()).toString(), CopyOptions.ofTable(create.options()));
  }

  /** Without {@link FileTable#FILE}. */
  static List<Column> columns(Statement.CreateFileTable create, FileTableRun load) {
    return create.columns().isEmpty()
        ? load.columnsOfFiles()
        : create.columns().stream().map(ColumnDefinition::column).toList();
  }

  private static Transaction begin(
      Statement.CreateFileTable create,
      DeltaTable table,
      Optional<TableVersion> base,
      List<Column> all,
      Listener listener) {
    Transaction commit = Layouts.define(table, base, all, create.storage(), listener);
    Definitions.describe(create.columns(), commit);
    return commit;
  }

  private static boolean isUnchanged(TableVersion table, Supplier<Transaction> begin) {
    try (Transaction trial = begin.get()) {
      return trial.hasMetadataOf(table);
    }
  }

  /** DELETE takes whole files back, so its condition may read only {@code _file}. */
  static long delete(Statement.Delete delete, Write write) {
    FileTable table = FileTable.of(write.name(), write.base());
    Statement.Target target = delete.target();
    Token at = target.table().at();
    TableReference names =
        new TableReference.Aliased(
            new TableReference.Computed(at, FileTable.names(table.taken().files().keySet())),
            target.table().qualifier().orElseThrow(),
            List.of());
    Plan chosen;
    try {
      chosen =
          write.query(
              new Query.Select(
                  at,
                  List.of(SelectItem.star(at)),
                  Optional.of(names),
                  Optional.of(target.where().orElseThrow(() -> refusal(write.name())))));
    } catch (VarveException e) {
      throw e.problems().get(0).fact().contains("there is no column") ? refusal(write.name()) : e;
    }
    List<String> files =
        write.session().query(chosen).toList().stream()
            .map(row -> requireNonNull(row.text(0)))
            .filter(file -> !table.taken().takenBack().contains(file))
            .toList();
    if (files.isEmpty()) {
      return 0;
    }
    long rows = table.takeBack(files, write.session(), write.transaction());
    write.commit("DELETE");
    return rows;
  }

  static VarveException refusal(String name) {
    return VarveException.usage(
        name + " is a table from files, and its rows follow from those",
        "correct a file and refresh, give it other columns with CREATE OR REPLACE, or take a file back with DELETE FROM "
            + Lexer.tableName(name)
            + " WHERE _file = '…'");
  }
}
