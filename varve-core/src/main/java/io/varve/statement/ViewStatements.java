package io.varve.statement;

import io.varve.RefreshOption;
import io.varve.catalog.Catalog;
import io.varve.engine.Runner;
import io.varve.refresh.Refresher;
import io.varve.sql.Statement;
import io.varve.sql.ViewDefinition;
import io.varve.table.Role;
import io.varve.view.StoredView;
import java.util.List;
import java.util.Set;

/** Creates and refreshes views. */
record ViewStatements(Catalog catalog, Runner runner) {
  void create(Statement.CreateView create) {
    if (effect(create) != Effect.KEEP) {
      new Refresher(catalog, runner)
          .define(Catalog.canonical(create.name()), create.definition(), create.query());
    }
  }

  Effect effect(Statement.CreateView create) {
    return Effect.of(
        catalog,
        create.name(),
        Role.VIEW,
        create.ifExists(),
        () -> definition(create.name()).meansTheSameAs(create.definition()));
  }

  void refresh(Statement.RefreshView refresh) {
    Writes.requireRole(refresh.name(), catalog.role(refresh.name()), Role.VIEW);
    new Refresher(catalog, runner)
        .refresh(List.of(refresh.name()), refresh.full() ? Set.of(RefreshOption.FULL) : Set.of());
  }

  private ViewDefinition definition(String name) {
    return StoredView.of(name, catalog.latest(name)).definition();
  }
}
