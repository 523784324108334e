package io.varve.statement;

import io.varve.RefreshOption;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Plan;
import io.varve.refresh.Refresher;
import io.varve.sql.QueryCompiler;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.table.TableKind;
import io.varve.view.StoredView;
import java.util.List;
import java.util.Set;

/** Creates and refreshes views. */
record ViewStatements(Catalog catalog, LazyEngine engine, SessionNames session) {
  void create(Statement.CreateView create) {
    if (effect(create) != Effect.KEEP) {
      if (!session.temporaryViews().isEmpty()
          || create.query().stream().anyMatch(token -> token.is("."))) {
        Plan unusedUnlessRefused =
            QueryCompiler.compile(
                create.query(), session.ofDefinition(new PinnedVersions(catalog)));
      }
      new Refresher(catalog, engine)
          .define(Catalog.canonical(create.name()), create.definition(), create.query());
    } else if (create.refreshes()) {
      refresh(new Statement.RefreshView(create.name(), false));
    }
  }

  Effect effect(Statement.CreateView create) {
    return Effect.of(
        catalog,
        create.name(),
        TableKind.VIEW,
        create.ifExists(),
        () -> definition(create.name()).meansTheSameAs(create.definition()));
  }

  void refresh(Statement.RefreshView refresh) {
    Writes.requireRole(refresh.name(), catalog.role(refresh.name()), TableKind.VIEW);
    new Refresher(catalog, engine)
        .refresh(List.of(refresh.name()), refresh.full() ? Set.of(RefreshOption.FULL) : Set.of());
  }

  private ViewDefinition definition(String name) {
    return StoredView.of(name, catalog.latest(name)).definition();
  }
}
