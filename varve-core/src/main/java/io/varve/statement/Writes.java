package io.varve.statement;

import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.landing.FileTable;
import io.varve.refresh.Graph;
import io.varve.refresh.Upkeep;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.ForeignWrites;
import io.varve.table.log.Lease;
import io.varve.table.write.Erasures;
import io.varve.table.write.Transaction;
import io.varve.table.write.Vacuum;
import java.time.Duration;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Opens a table for one statement that writes: under its lease, at its latest version. */
record Writes(Catalog catalog, LazyEngine engine, SessionNames session) {
  /** For a statement that changes rows or columns, which only a plain table allows. */
  long changeRows(String name, ToLongFunction<Write> work) {
    return changeRows(
        name,
        work,
        write -> {
          throw FileTables.refusal(name);
        });
  }

  /** The same, with other work for a table from files. */
  long changeRows(String name, ToLongFunction<Write> work, ToLongFunction<Write> ofFiles) {
    return maintain(
        name,
        write -> {
          requireRole(name, TableKind.of(write.base()), TableKind.TABLE);
          return (FileTable.is(write.base()) ? ofFiles : work).applyAsLong(write);
        });
  }

  /** For a statement that leaves the rows as they are. */
  long maintain(String name, ToLongFunction<Write> work) {
    return leased(
        name,
        table -> {
          PinnedVersions pins = new PinnedVersions(catalog);
          String canonical = Catalog.canonical(name);
          TableVersion base = pins.get(canonical);
          // Our commit would vouch for the rows.
          if (TableKind.of(base) != TableKind.TABLE && ForeignWrites.changedRows(base)) {
            throw VarveException.data(
                "another tool changed the rows of " + name, "run varve refresh " + name + " first");
          }
          try (LazySession run = engine.start();
              Transaction commit = Transaction.on(base, engine.listener())) {
            long result =
                work.applyAsLong(
                    new Write(canonical, base, pins, session.ofStatement(pins), run, commit));
            Upkeep.cleanLog(canonical, pins.catalog(), engine.listener());
            return result;
          }
        });
  }

  /** For work on a table that the lake has, and that is not a link. */
  long leased(String name, ToLongFunction<DeltaTable> work) {
    if (session.temporaryViews().containsKey(name)) {
      throw VarveException.usage(
          name + " is a temporary view, which holds no rows", "name a table");
    }
    DeltaTable table = catalog.readable(name);
    if (catalog.isLink(name)) {
      throw VarveException.usage(
          name + " is a link to " + table + ", and is read-only",
          "write to it with the tool that owns it");
    }
    try (Lease lease = table.lease()) {
      return work.applyAsLong(table);
    }
  }

  /** Vacuums a table, and those that hold more of a history. Returns how many files went. */
  long vacuum(String name, Optional<Duration> retain) {
    long deleted = vacuumOne(name, retain);
    PinnedVersions pins = new PinnedVersions(catalog);
    Stream<String> batches =
        Stream.of(Catalog.BATCHES)
            .filter(unused -> Batch.boundsErasedThrough(catalog.latest(name)) > 0)
            .filter(list -> pins.readable(list).filter(Erasures::awaitPurge).isPresent());
    return deleted
        + Stream.concat(new RejectsTable(catalog, name).findCopy().stream(), batches)
            .mapToLong(other -> vacuumOne(other, retain))
            .sum();
  }

  /** A retention that is given holds even against the lake's own readers, as an erasure needs. */
  private long vacuumOne(String name, Optional<Duration> retain) {
    return leased(
        name,
        table ->
            Vacuum.run(
                    table,
                    retain,
                    retain.isPresent()
                        ? Long.MAX_VALUE
                        : new Graph(new PinnedVersions(catalog))
                            .oldestNeeded(Catalog.canonical(name)),
                    false)
                .files());
  }

  static void requireRole(String name, TableKind found, TableKind wanted) {
    if (found != wanted) {
      throw VarveException.usage(
          name + " is a " + found + ", not a " + wanted,
          switch (found) {
            case TABLE -> "use the statement for a table";
            case VIEW ->
                "its rows follow from its query; change its sources, or use the statements for a MATERIALIZED VIEW";
            case HISTORY ->
                "its rows follow from its observations; correct those, or use the statements for a HISTORY";
          });
    }
  }
}
