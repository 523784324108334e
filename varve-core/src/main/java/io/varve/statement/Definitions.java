package io.varve.statement;

import io.varve.Column;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Layouts;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazySession;
import io.varve.landing.FileTable;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.refresh.Alerts;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.refresh.Renamer;
import io.varve.sql.QueryCompiler;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.ColumnDefinition;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import io.varve.table.log.State;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Creates, alters and drops tables and links. */
record Definitions(Catalog catalog, Writes writes) {
  void createTable(Statement.CreateTable create) {
    DeltaTable table = catalog.place(create.name());
    try (Lease lease = table.lease();
        LazySession run = writes.engine().start()) {
      if (!mayCreate(create.name(), create.ifExists())) {
        return;
      }
      PinnedVersions pins = new PinnedVersions(catalog);
      Plan query =
          create.query().isEmpty()
              ? Plan.empty(create.columns().stream().map(ColumnDefinition::column).toList())
              : QueryCompiler.compile(create.query().get(), writes.session().ofStatement(pins));
      Plan rows = pins.bind(query);
      Readers.requireFit(Catalog.canonical(create.name()), rows.columns(), new Graph(pins));
      Optional<TableVersion> base = table.latest();
      try (Transaction commit =
          Layouts.define(table, base, rows.columns(), create.storage(), run.listener())) {
        describe(create.columns(), commit);
        FileTable.record(Optional.empty(), commit);
        commit.setState(
            base.filter(old -> !FileTable.is(old))
                .map(old -> copiedFiles(create, old, query, new Graph(pins)))
                .orElse(State.empty()));
        if (base.isPresent() || create.query().isPresent()) {
          commit.overwrite(run.session(), rows, Layout.plain());
        }
        commit.commit(
            (base.isPresent() ? "REPLACE TABLE" : "CREATE TABLE")
                + (create.query().isEmpty() ? "" : " AS SELECT"));
      }
    }
  }

  /** A table that is made anew from itself still has the rows that COPY INTO took. */
  private State copiedFiles(
      Statement.CreateTable create, TableVersion old, Plan query, Graph graph) {
    String name = Catalog.canonical(create.name());
    OptionalLong read =
        Plans.sources(query).stream()
            .filter(source -> graph.leadsTo(source.name(), name))
            .mapToLong(
                source ->
                    source.name().equals(name)
                        ? source.version().orElse(old.version())
                        : old.version())
            .max();
    if (read.isPresent()) {
      return new State(old.table().at(read.getAsLong()).state().document(), List.of());
    } else if (!Plans.sources(query).isEmpty() && !old.state().document().isEmpty()) {
      writes
          .engine()
          .listener()
          .warning(
              name
                  + " is made from other tables, and forgets the files that it took: the next COPY INTO takes them all");
    }
    return State.empty();
  }

  void createLink(Statement.CreateLink link) {
    DeltaTable table = catalog.place(link.name());
    try (Lease lease = table.lease()) {
      boolean relink = link.ifExists() == IfExists.REPLACE && catalog.isLink(link.name());
      if (relink
          || mayCreate(
              link.name(), link.ifExists() == IfExists.KEEP ? IfExists.KEEP : IfExists.FAIL)) {
        catalog.createLink(link.name(), Location.of(link.location()));
      }
    }
  }

  private boolean mayCreate(String name, IfExists ifExists) {
    if (!catalog.has(name)) {
      return true;
    } else if (ifExists == IfExists.KEEP) {
      return false;
    } else if (ifExists == IfExists.FAIL || catalog.isLink(name)) {
      throw VarveException.usage(
          name + " exists already", "choose another name, or add IF NOT EXISTS");
    }
    Writes.requireRole(name, catalog.role(name), TableKind.TABLE);
    return true;
  }

  static void describe(List<ColumnDefinition> columns, Transaction commit) {
    commit.require(
        columns.stream()
            .filter(ColumnDefinition::required)
            .map(each -> each.column().name())
            .toList());
    columns.forEach(
        each -> each.comment().ifPresent(text -> commit.comment(each.column().name(), text)));
  }

  void addColumns(Statement.AddColumns add) {
    if (add.columns().stream().anyMatch(ColumnDefinition::required)) {
      throw VarveException.usage(
          "a new column of " + add.name() + " cannot be NOT NULL", "leave NOT NULL out");
    }
    writes.changeRows(
        add.name(),
        write -> {
          List<Column> columns =
              Stream.concat(
                      write.base().columns().stream(),
                      add.columns().stream().map(ColumnDefinition::column))
                  .toList();
          write.transaction().addColumns(columns);
          Readers.requireFit(write.name(), columns, new Graph(write.pins()));
          describe(add.columns(), write.transaction());
          return write.commit("ADD COLUMNS");
        });
  }

  void setProperties(Statement.SetProperties change) {
    writes.maintain(
        change.name(),
        write -> {
          change.set().forEach(write.transaction()::setProperty);
          change.unset().forEach(write.transaction()::removeProperty);
          return write.commit(change.set().isEmpty() ? "UNSET TBLPROPERTIES" : "SET TBLPROPERTIES");
        });
  }

  void comment(Statement.Comment comment) {
    writes.maintain(
        comment.name(),
        write -> {
          comment
              .column()
              .ifPresentOrElse(
                  column -> write.transaction().comment(column, comment.text()),
                  () -> write.transaction().describe(comment.text()));
          return write.commit(comment.column().isPresent() ? "CHANGE COLUMN" : "SET TBLPROPERTIES");
        });
  }

  /** As in Spark, ALTER TABLE renames a plain view too. */
  void rename(Statement.Rename rename, PlainViewStatements plainViews) {
    String from = Catalog.canonical(rename.name());
    String to = Catalog.canonical(rename.to());
    Map<String, PlainView> temporary = writes.session().temporaryViews();
    if (temporary.containsKey(from)) {
      if (to.contains(".") || temporary.putIfAbsent(to, temporary.get(from)) != null) {
        throw VarveException.usage(
            to + " cannot be a temporary view's new name",
            "choose one that is free, without a schema");
      }
      temporary.remove(from);
      return;
    }
    TableKind kind =
        switch (rename.kind()) {
          case TABLE, PLAIN_VIEW -> TableKind.TABLE;
          case MATERIALIZED_VIEW -> TableKind.VIEW;
          case HISTORY -> TableKind.HISTORY;
        };
    if (rename.kind() == Statement.Rename.Kind.PLAIN_VIEW
        || (kind == TableKind.TABLE && plainViews.find(from).isPresent())) {
      plainViews.require(from);
    } else {
      catalog.place(from);
      Writes.requireRole(from, catalog.role(from), kind);
    }
    new Renamer(catalog, writes.engine()).rename(from, to);
  }

  /** Dropping a link leaves the table that it leads to. */
  void drop(String name, boolean ifExists, TableKind kind) {
    catalog.finishDrop(name);
    if (ifExists && !catalog.has(name)) {
      return;
    }
    Optional<TableKind> found = catalog.roleUnlessDamaged(name);
    found.ifPresent(its -> Writes.requireRole(name, its, kind));
    DeltaTable table = catalog.table(name);
    try (Lease lease = table.lease()) {
      Optional<String> rejects =
          new RejectsTable(catalog, Catalog.canonical(name))
              .findCopy()
              .filter(unused -> kind == TableKind.HISTORY);
      if (found.isPresent()) {
        // Only making a damaged table again can mend what reads it.
        requireUnread(
            name, new Graph(new PinnedVersions(catalog)).readers(Catalog.canonical(name)));
      }
      rejects.ifPresent(list -> drop(list, true, TableKind.TABLE));
      if (catalog.isLink(name)) {
        table.dropBareFolder();
      } else {
        if (found.isPresent()) {
          new Alerts(catalog).dropped(catalog.latest(name));
        }
        table.drop();
      }
    }
  }

  static void requireUnread(String name, List<String> readers) {
    if (!readers.isEmpty()) {
      throw VarveException.usage(
          name + " is read by " + String.join(", ", readers),
          "first give what reads it another source with CREATE OR REPLACE, which keeps a history's past; or drop what is no longer needed");
    }
  }
}
