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

  Dispatcher(Catalog catalog, LazyEngine engine) {
    this.catalog = catalog;
    this.engine = engine;
    writes = new Writes(catalog, engine);
    definitions = new Definitions(catalog, writes);
    views = new ViewStatements(catalog, engine);
    histories = new HistoryStatements(catalog, engine);
    listings = new Listings(catalog);
  }

  @Override
  public Result visit(Statement.QueryStatement query) {
    PinnedVersions pins = new PinnedVersions(catalog);
    Plan plan = QueryCompiler.compile(query.query(), pins);
    new Inspector(new Graph(pins), engine).warnOfStaleViews(plan);
    return new Result.Query(engine.query(pins.bind(plan)));
  }

  @Override
  public Result visit(Statement.ShowViews show) {
    return new Result.Query(listings.views(show.schema()));
  }

  @Override
  public Result visit(Statement.ShowCreateView show) {
    return new Result.Query(listings.definition(show.name()));
  }

  @Override
  public Result visit(Statement.ShowHistory show) {
    return new Result.Query(histories.show(show));
  }

  @Override
  public Result visit(Statement.Describe describe) {
    return new Result.Query(listings.columns(describe.name()));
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
                delete.target().name(), write -> new RowChanges(write).delete(delete)));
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
    new Schemas(catalog).create(create);
    return new Result.Done("CREATE SCHEMA");
  }

  @Override
  public Result visit(Statement.DropSchema drop) {
    new Schemas(catalog).drop(drop);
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
}
