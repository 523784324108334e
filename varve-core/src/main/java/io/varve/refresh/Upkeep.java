package io.varve.refresh;

import io.varve.Listener;
import io.varve.Vacuumed;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.TableProperties;
import io.varve.table.log.Lease;
import io.varve.table.log.LogListing;
import io.varve.table.write.LogCleanup;
import io.varve.table.write.LogFile;
import io.varve.table.write.Vacuum;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Frees what has expired, but nothing that a view or a history of the lake has yet to read. */
public record Upkeep(Catalog catalog) {
  /**
   * Cleans a log as Delta's writers do: after a commit that wrote a checkpoint. A failure is only a
   * warning.
   */
  public static void cleanLog(String name, Catalog catalog, Listener listener) {
    try {
      DeltaTable table = catalog.table(name);
      LogListing listing = table.log().listed();
      if (listing
          .versions()
          .filter(all -> listing.files().containsKey(table.log().checkpoint(all.last()).name()))
          .isPresent()) {
        TableVersion latest = table.latestWhenListed().orElseThrow(table::absent);
        LogCleanup.delete(
            latest,
            LogCleanup.expired(
                latest, () -> new Graph(new PinnedVersions(catalog)).oldestNeeded(name)));
      }
    } catch (IOException | VarveException e) {
      listener.warning("the log of " + name + " was not cleaned: " + e.getMessage());
    }
  }

  /** Vacuums every table that Varve has written. One that fails does not stop the others. */
  public List<Vacuumed> vacuum(Optional<Duration> retain, boolean dry) {
    Graph graph = new Graph(new PinnedVersions(catalog));
    List<Vacuumed> done = new ArrayList<>();
    List<VarveException> failures = new ArrayList<>();
    for (String name : graph.catalog().existing().names()) {
      try {
        if (!graph.catalog().isLink(name)
            && graph.pins().get(name).properties().containsKey(TableProperties.FORMAT)) {
          done.add(vacuum(name, retain, graph.oldestNeeded(name), dry));
        }
      } catch (VarveException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw new VarveException(
          failures.get(0).kind(),
          failures.stream().flatMap(e -> e.problems().stream()).toList(),
          failures.get(0));
    }
    return done;
  }

  private Vacuumed vacuum(String name, Optional<Duration> retain, long needed, boolean dry) {
    DeltaTable table = catalog.table(name);
    try (Lease lease = dry ? null : table.lease()) {
      Vacuum.Freed freed = Vacuum.run(table, retain, needed, dry);
      TableVersion latest = table.latest().orElseThrow(table::absent);
      List<LogFile> expired = LogCleanup.expired(latest, () -> needed);
      long bytes = freed.bytes() + expired.stream().mapToLong(each -> each.file().bytes()).sum();
      LogCleanup.delete(latest, dry ? List.of() : expired);
      return new Vacuumed(name, freed.files(), expired.size(), bytes);
    } catch (IOException e) {
      throw VarveException.retry("cannot clean the log of " + name + ": " + e, e);
    }
  }
}
