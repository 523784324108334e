package io.varve.statement;

import io.varve.Deployment;
import io.varve.Location;
import io.varve.Result;
import io.varve.Row;
import io.varve.Rows;
import io.varve.WriteMode;
import io.varve.catalog.Catalog;
import io.varve.engine.run.LazyEngine;
import io.varve.refresh.Renamer;
import io.varve.sql.parse.Script;
import io.varve.sql.syntax.Statement;
import io.varve.table.write.Layout;
import io.varve.zset.ZSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs scripts, and applies the changes that programs hand in. */
public final class Executor {
  private final Catalog catalog;
  private final LazyEngine engine;
  private final Writes writes;

  private final SessionNames session;

  /** Takes the name that may stand before a schema's. */
  public Executor(Catalog catalog, LazyEngine engine, String lake) {
    this.catalog = catalog;
    this.engine = engine;
    session = new SessionNames(catalog, engine, lake);
    writes = new Writes(catalog, engine, session);
  }

  public void run(String script, Consumer<Result> each) {
    Script.forEach(
        script,
        session::local,
        statement -> {
          new Renamer(catalog, engine).finishPending();
          Result result = statement.accept(new Dispatcher(catalog, engine, session));
          try (Rows open = result instanceof Result.Query query ? query.rows() : null) {
            each.accept(result);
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
        session::local,
        statement -> {
          if (statement instanceof Statement.CreateView create) {
            list.accept(new ViewStatements(catalog, engine, session).effect(create), create.name());
          } else if (statement instanceof Statement.CreateHistory create) {
            list.accept(
                new HistoryStatements(catalog, engine, new Writes(catalog, engine, session))
                    .effect(create),
                create.name());
          } else if (statement instanceof Statement.Erase erase) {
            rows.add(
                Arrays.asList(
                    Catalog.canonical(erase.name()),
                    new HistoryStatements(catalog, engine, new Writes(catalog, engine, session))
                        .preview(erase)));
          }
        });
    return Listings.listing(List.of("name", "action"), rows.stream());
  }

  public void write(String table, Location file, WriteMode mode) {
    new Renamer(catalog, engine).finishPending();
    Result unused =
        ParquetLoad.of(session.local(table), file, mode, catalog, engine)
            .accept(new Dispatcher(catalog, engine, session));
  }

  public List<Deployment.Step> deploy(Deployment deployment) {
    if (!deployment.dryRun()) {
      new Renamer(catalog, engine).finishPending();
    }
    return new Deployer(catalog, engine, session).run(deployment);
  }

  public long apply(String table, ZSet<Row> change) {
    return writes.changeRows(
        table,
        write -> {
          write.apply(
              ZSets.plan(change, table, write.base().columns(), write.session()), Layout.plain());
          return change.isEmpty() ? write.base().version() : write.commit("WRITE");
        });
  }
}
