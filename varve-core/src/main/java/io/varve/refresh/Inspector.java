package io.varve.refresh;

import io.varve.Status;
import io.varve.Verification;
import io.varve.catalog.Catalog;
import io.varve.engine.Run;
import io.varve.engine.Runner;
import io.varve.history.HistoryCheck;
import io.varve.history.HistoryStatus;
import io.varve.history.StoredHistory;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import java.util.List;

/** Looks at a lake without writing to it. */
public final class Inspector {
  private final Catalog catalog;
  private final Runner runner;

  public Inspector(Catalog catalog, Runner runner) {
    this.catalog = catalog;
    this.runner = runner;
  }

  public List<Status> status() {
    return catalog.names().stream().map(this::status).toList();
  }

  private Status status(String name) {
    TableVersion table = catalog.latest(name);
    return catalog.role(name) == Role.HISTORY
        ? HistoryStatus.of(StoredHistory.of(name, table), runner.listener())
        : new Status(name, Status.Kind.TABLE, table.version(), false, "");
  }

  public List<Verification> verify(List<String> names) {
    return catalog.maintained(names).stream().map(this::verify).toList();
  }

  private Verification verify(String name) {
    try (Run run = runner.start()) {
      return new HistoryCheck(StoredHistory.of(name, catalog.latest(name)), run).verify();
    }
  }
}
