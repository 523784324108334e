package io.varve.statement;

import io.varve.Result;
import io.varve.Row;
import io.varve.Rows;
import io.varve.catalog.Catalog;
import io.varve.catalog.Pins;
import io.varve.engine.Runner;
import io.varve.plan.Plan;
import io.varve.refresh.Graph;
import io.varve.refresh.Inspector;
import io.varve.sql.Script;
import io.varve.sql.Statement;
import io.varve.sql.query.QueryCompiler;
import io.varve.table.Role;
import io.varve.zset.ZSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each statement to the class that runs it. */
public final class Executor {
  private final Catalog catalog;
  private final Runner runner;
  private final Writes writes;

  public Executor(Catalog catalog, Runner runner) {
    this.catalog = catalog;
    this.runner = runner;
    this.writes = new Writes(catalog, runner);
  }

  public void run(String script, Consumer<Result> each) {
    Script.forEach(
        script,
        statement -> {
          Optional<Rows> read = read(statement);
          if (read.isEmpty()) {
            each.accept(new Result.Done(write(statement)));
            return;
          }
          try (Rows rows = read.get()) {
            each.accept(new Result.Query(rows));
          }
        });
  }

  /**
   * For each view or history that a script defines, whether it would be created, rebuilt or kept;
   * and for each ERASE, what it would remove. Nothing runs.
   */
  public Rows preview(String script) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    BiConsumer<Effect, String> list =
        (effect, name) ->
            rows.add(
                Arrays.asList(Catalog.canonical(name), effect.name().toLowerCase(Locale.ROOT)));
    Script.forEach(
        script,
        statement -> {
          if (statement instanceof Statement.CreateView create) {
            list.accept(new ViewStatements(catalog, runner).effect(create), create.name());
          } else if (statement instanceof Statement.CreateHistory create) {
            list.accept(new HistoryStatements(catalog, runner).effect(create), create.name());
          } else if (statement instanceof Statement.Erase erase) {
            rows.add(
                Arrays.asList(
                    Catalog.canonical(erase.name()),
                    new HistoryStatements(catalog, runner).preview(erase)));
          }
        });
    return Listings.listing(List.of("name", "action"), rows.stream());
  }

  public long apply(String table, ZSet<Row> change) {
    return writes.changeRows(
        table,
        write -> {
          write.apply(ZSets.plan(change, table, write.base().columns(), write.session()));
          return change.isEmpty() ? write.base().version() : write.commit("WRITE");
        });
  }

  private Optional<Rows> read(Statement statement) {
    Listings listings = new Listings(catalog);
    if (statement instanceof Statement.Query query) {
      Pins pins = new Pins(catalog);
      Plan plan = QueryCompiler.compile(query.query(), pins);
      new Inspector(new Graph(catalog, pins), runner).warnOfStaleViews(plan);
      return Optional.of(runner.query(pins.bind(plan)));
    } else if (statement instanceof Statement.ShowViews show) {
      return Optional.of(listings.views(show.schema()));
    } else if (statement instanceof Statement.ShowCreateView show) {
      return Optional.of(listings.definition(show.name()));
    } else if (statement instanceof Statement.ShowHistory show) {
      return Optional.of(new HistoryStatements(catalog, runner).show(show));
    } else if (statement instanceof Statement.Describe describe) {
      return Optional.of(listings.columns(describe.name()));
    } else if (statement instanceof Statement.ShowTables show) {
      return Optional.of(listings.tables(show.schema()));
    } else if (statement instanceof Statement.ShowProperties show) {
      return Optional.of(listings.properties(show.name()));
    }
    return Optional.empty();
  }

  /** Returns the statement's tag. */
  private String write(Statement statement) {
    Definitions definitions = new Definitions(catalog, writes);
    if (statement instanceof Statement.Insert insert) {
      return "INSERT 0 "
          + writes.changeRows(insert.name(), write -> new RowChanges(write).insert(insert));
    } else if (statement instanceof Statement.Update update) {
      return "UPDATE "
          + writes.changeRows(
              update.target().name(), write -> new RowChanges(write).update(update));
    } else if (statement instanceof Statement.Delete delete) {
      return "DELETE "
          + writes.changeRows(
              delete.target().name(), write -> new RowChanges(write).delete(delete));
    } else if (statement instanceof Statement.CopyInto copy) {
      return "COPY "
          + writes.changeRows(copy.name(), write -> new FileCopy(copy, write, catalog).run());
    } else if (statement instanceof Statement.CreateTable create) {
      definitions.createTable(create);
      return "CREATE TABLE";
    } else if (statement instanceof Statement.CreateLink link) {
      definitions.createLink(link);
      return "CREATE TABLE";
    } else if (statement instanceof Statement.DropTable drop) {
      definitions.drop(drop.name(), drop.ifExists(), Role.TABLE);
      return "DROP TABLE";
    } else if (statement instanceof Statement.CreateView create) {
      new ViewStatements(catalog, runner).create(create);
      return "CREATE MATERIALIZED VIEW";
    } else if (statement instanceof Statement.RefreshView refresh) {
      new ViewStatements(catalog, runner).refresh(refresh);
      return "REFRESH MATERIALIZED VIEW";
    } else if (statement instanceof Statement.DropView drop) {
      definitions.drop(drop.name(), drop.ifExists(), Role.VIEW);
      return "DROP MATERIALIZED VIEW";
    } else if (statement instanceof Statement.OnHistory history) {
      return new HistoryStatements(catalog, runner).run(history);
    } else if (statement instanceof Statement.DropHistory drop) {
      definitions.drop(drop.name(), drop.ifExists(), Role.HISTORY);
      return "DROP HISTORY";
    } else if (statement instanceof Statement.AddColumns add) {
      definitions.addColumns(add);
      return "ALTER TABLE";
    } else if (statement instanceof Statement.SetProperties set) {
      definitions.setProperties(set);
      return "ALTER TABLE";
    } else if (statement instanceof Statement.CreateSchema create) {
      new Schemas(catalog).create(create);
      return "CREATE SCHEMA";
    } else if (statement instanceof Statement.DropSchema drop) {
      new Schemas(catalog).drop(drop);
      return "DROP SCHEMA";
    } else if (statement instanceof Statement.Optimize optimize) {
      return "OPTIMIZE " + writes.maintain(optimize.name(), Write::optimize);
    }
    Statement.Vacuum vacuum = (Statement.Vacuum) statement;
    return "VACUUM " + writes.vacuum(vacuum.name(), vacuum.retain());
  }
}
