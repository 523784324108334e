package io.varve.statement;

import io.varve.Result;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Plan;
import io.varve.refresh.Graph;
import io.varve.refresh.Inspector;
import io.varve.sql.QueryCompiler;
import io.varve.sql.syntax.Statement;
import io.varve.table.TableKind;
import java.util.function.ToLongFunction;

/**
 * Sends each statement to the class that runs it. The result is its rows, or else its command tag.
 */
final class Dispatcher implements Statement.Visitor<Result> {
  private final Catalog catalog;
  private final LazyEngine engine;
  private final Writes writes;
  private final Definitions definitions;
  private final ViewStatements views;
  private final HistoryStatements histories;
  private final Listings listings;

  private final SessionNames session;
  private final PlainViewStatements plainViews;
  private final Schemas schemas;

  Dispatcher(Catalog catalog, LazyEngine engine, SessionNames session) {
    this.session = session;
    this.catalog = catalog;
    this.engine = engine;
    writes = new Writes(catalog, engine, session);
    definitions = new Definitions(catalog, writes);
    views = new ViewStatements(catalog, engine, session);
    plainViews = new PlainViewStatements(catalog, session);
    schemas = new Schemas(catalog, definitions);
    histories = new HistoryStatements(catalog, engine, writes);
    listings = new Listings(catalog);
  }

  @Override
  public Result visit(Statement.QueryStatement query) {
    PinnedVersions pins = new PinnedVersions(catalog);
    Plan plan = QueryCompiler.compile(query.query(), session.ofStatement(pins));
    new Inspector(new Graph(pins), engine).warnOfStaleViews(plan);
    return new Result.Query(engine.query(pins.bind(plan)));
  }

  @Override
  public Result visit(Statement.ShowViews show) {
    return new Result.Query(listings.views(show.schema()));
  }

  @Override
  public Result visit(Statement.ShowCreateView show) {
    return new Result.Query(
        plainViews
            .find(show.name())
            .map(view -> Listings.statement(view.sql(Catalog.canonical(show.name()))))
            .orElseGet(() -> listings.definition(show.name())));
  }

  @Override
  public Result visit(Statement.ShowHistory show) {
    return new Result.Query(histories.show(show));
  }

  @Override
  public Result visit(Statement.Describe describe) {
    return new Result.Query(
        plainViews.find(describe.name()).isPresent()
            ? Listings.columns(
                PlainViewStatements.rowsOf(
                        describe.name(), session.ofStatement(new PinnedVersions(catalog)))
                    .columns())
            : listings.columns(describe.name()));
  }

  @Override
  public Result visit(Statement.ShowTables show) {
    return new Result.Query(listings.tables(show.schema()));
  }

  @Override
  public Result visit(Statement.ShowProperties show) {
    return new Result.Query(listings.properties(show.name()));
  }

  @Override
  public Result visit(Statement.Insert insert) {
    return new Result.Done(
        "INSERT 0 "
            + writes.changeRows(insert.name(), write -> new RowChanges(write).insert(insert)));
  }

  @Override
  public Result visit(Statement.Update update) {
    return new Result.Done(
        "UPDATE "
            + writes.changeRows(
                update.target().name(), write -> new RowChanges(write).update(update)));
  }

  @Override
  public Result visit(Statement.Delete delete) {
    return new Result.Done(
        "DELETE "
            + writes.changeRows(
                delete.target().name(),
                write -> new RowChanges(write).delete(delete),
                write -> FileTables.delete(delete, write)));
  }

  @Override
  public Result visit(Statement.CopyInto copy) {
    return new Result.Done(
        "COPY "
            + writes.changeRows(copy.name(), write -> new FileCopy(copy, write, catalog).run()));
  }

  @Override
  public Result visit(Statement.Optimize optimize) {
    return new Result.Done("OPTIMIZE " + writes.maintain(optimize.name(), Write::optimize));
  }

  @Override
  public Result visit(Statement.Vacuum vacuum) {
    return new Result.Done("VACUUM " + writes.vacuum(vacuum.name(), vacuum.retain()));
  }

  @Override
  public Result visit(Statement.CreateSchema create) {
    schemas.create(create);
    return new Result.Done("CREATE SCHEMA");
  }

  @Override
  public Result visit(Statement.DropSchema drop) {
    schemas.drop(drop);
    return new Result.Done("DROP SCHEMA");
  }

  @Override
  public Result visit(Statement.CreateTable create) {
    definitions.createTable(create);
    return new Result.Done("CREATE TABLE");
  }

  @Override
  public Result visit(Statement.CreateLink link) {
    definitions.createLink(link);
    return new Result.Done("CREATE TABLE");
  }

  @Override
  public Result visit(Statement.DropTable drop) {
    definitions.drop(drop.name(), drop.ifExists(), TableKind.TABLE);
    return new Result.Done("DROP TABLE");
  }

  @Override
  public Result visit(Statement.AddColumns add) {
    definitions.addColumns(add);
    return new Result.Done("ALTER TABLE");
  }

  @Override
  public Result visit(Statement.SetProperties set) {
    definitions.setProperties(set);
    return new Result.Done("ALTER TABLE");
  }

  @Override
  public Result visit(Statement.CreateView create) {
    views.create(create);
    return new Result.Done("CREATE MATERIALIZED VIEW");
  }

  @Override
  public Result visit(Statement.RefreshView refresh) {
    views.refresh(refresh);
    return new Result.Done("REFRESH MATERIALIZED VIEW");
  }

  @Override
  public Result visit(Statement.DropView drop) {
    definitions.drop(drop.name(), drop.ifExists(), TableKind.VIEW);
    return new Result.Done("DROP MATERIALIZED VIEW");
  }

  @Override
  public Result visit(Statement.CreateHistory create) {
    histories.create(create);
    return new Result.Done("CREATE HISTORY");
  }

  @Override
  public Result visit(Statement.RefreshHistory refresh) {
    histories.refresh(refresh);
    return new Result.Done("REFRESH HISTORY");
  }

  @Override
  public Result visit(Statement.FreezeHistory freeze) {
    histories.freeze(freeze);
    return new Result.Done("FREEZE HISTORY");
  }

  @Override
  public Result visit(Statement.ReopenHistory reopen) {
    histories.reopen(reopen);
    return new Result.Done("REOPEN HISTORY");
  }

  @Override
  public Result visit(Statement.Retract retract) {
    histories.retract(retract);
    return new Result.Done("ALTER HISTORY");
  }

  @Override
  public Result visit(Statement.Erase erase) {
    histories.erase(erase);
    return new Result.Done("ALTER HISTORY");
  }

  @Override
  public Result visit(Statement.SetHistoryOptions set) {
    histories.setOptions(set);
    return new Result.Done("ALTER HISTORY");
  }

  @Override
  public Result visit(Statement.DropHistory drop) {
    definitions.drop(drop.name(), drop.ifExists(), TableKind.HISTORY);
    return new Result.Done("DROP HISTORY");
  }

  @Override
  public Result visit(Statement.Merge merge) {
    return new Result.Done(
        "MERGE " + writes.changeRows(merge.name(), write -> new Merge(write, merge).run()));
  }

  @Override
  public Result visit(Statement.ReplaceWhere replace) {
    return new Result.Done(
        "INSERT 0 "
            + writes.changeRows(
                replace.target().name(), write -> new RowChanges(write).replaceWhere(replace)));
  }

  @Override
  public Result visit(Statement.CreatePlainView create) {
    plainViews.create(create);
    return new Result.Done("CREATE VIEW");
  }

  @Override
  public Result visit(Statement.DropPlainView drop) {
    plainViews.drop(drop.name(), drop.ifExists());
    return new Result.Done("DROP VIEW");
  }

  @Override
  public Result visit(Statement.ShowPlainViews show) {
    return new Result.Query(plainViews.list(show.schema()));
  }

  @Override
  public Result visit(Statement.ShowSchemas show) {
    return new Result.Query(schemas.list());
  }

  @Override
  public Result visit(Statement.DescribeHistory describe) {
    return new Result.Query(listings.history(describe));
  }

  @Override
  public Result visit(Statement.Rename rename) {
    definitions.rename(rename, plainViews);
    return new Result.Done("ALTER " + rename.kind().name().replace("PLAIN_", "").replace('_', ' '));
  }

  @Override
  public Result visit(Statement.Comment comment) {
    if (comment.column().isEmpty() && plainViews.find(comment.name()).isPresent()) {
      plainViews.comment(comment.name(), comment.text());
    } else {
      definitions.comment(comment);
    }
    return new Result.Done("COMMENT");
  }

  @Override
  public Result visit(Statement.Restore restore) {
    writes.changeRows(restore.name(), write -> new TableChanges(write).restore(restore));
    return new Result.Done("RESTORE");
  }

  @Override
  public Result visit(Statement.AlterHistoryColumn alter) {
    histories.alterColumn(alter);
    return new Result.Done("ALTER HISTORY");
  }

  @Override
  public Result visit(Statement.RenameColumn rename) {
    return alterTable(rename.name(), changes -> changes.rename(rename));
  }

  @Override
  public Result visit(Statement.DropColumns drop) {
    return alterTable(drop.name(), changes -> changes.drop(drop));
  }

  @Override
  public Result visit(Statement.ChangeType change) {
    return alterTable(change.name(), changes -> changes.changeType(change));
  }

  @Override
  public Result visit(Statement.ChangeNullability change) {
    return alterTable(change.name(), changes -> changes.changeNullability(change));
  }

  @Override
  public Result visit(Statement.ClusterBy cluster) {
    return alterTable(cluster.name(), changes -> changes.clusterBy(cluster));
  }

  private Result alterTable(String name, ToLongFunction<TableChanges> change) {
    writes.changeRows(name, write -> change.applyAsLong(new TableChanges(write)));
    return new Result.Done("ALTER TABLE");
  }

  @Override
  public Result visit(Statement.CreateFileTable create) {
    new FileTables(catalog, writes).create(create);
    return new Result.Done("CREATE TABLE");
  }
}
