package io.varve.table.write;

import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.TableProperties;
import io.varve.table.log.KernelLog;
import io.varve.table.log.Log;
import io.varve.table.log.PropertyValues;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes erased values out of a log, where they lie as statistics, partition values and paths. As in
 * PROTOCOL.md's "Metadata Cleanup", the log is made to start at a checkpoint: that of the version
 * after the erasure. The table can be read after every step, and a purge that was cut off is run
 * again.
 */
final class LogPurge {

  private final DeltaTable table;
  private final Log log;
  private TableVersion latest;

  private LogPurge(TableVersion latest) {
    this.latest = latest;
    table = latest.table();
    log = table.log();
  }

  /**
   * Purges the erasures that no retained version precedes.
   *
   * @param oldest the first version that is retained
   */
  static void run(TableVersion latest, long oldest) throws IOException {
    if (!Erasures.awaitPurge(latest)) {
      return;
    }
    long first = latest.table().log().list().versions().orElseThrow().first();
    long from = Math.max(oldest, first);
    long count = latest.propertiesAt(from).map(Erasures::of).orElse(0L);
    long erasure = from;
    while (erasure > first
        && latest
            .propertiesAt(erasure - 1)
            .filter(before -> Erasures.of(before) >= count)
            .isPresent()) {
      erasure--;
    }
    if (count > Erasures.purged(latest) && erasure > 0) {
      // Under checkpoint protection, all that precedes the protected version must go at once.
      long barrier = TableProperties.protectedBefore(latest.metadata());
      if (barrier <= erasure + 1) {
        new LogPurge(latest).purge(erasure, count);
      } else if (barrier <= from) {
        new LogPurge(latest).purge(barrier - 1, count);
      }
    }
  }

  private void purge(long erasure, long count) throws IOException {
    long first = log.list().versions().orElseThrow().first();
    // A log that starts with no tombstone has nothing from before its start.
    boolean clean =
        first >= erasure
            && KernelLog.at(table.files(), first).tombstones(table.at(first).metadata()).isEmpty();
    long start = clean ? first : Math.max(erasure, first) + 1;
    if (start > latest.version()) {
      latest = Commit.empty(latest, "VACUUM START", latest.metadata());
    }
    if (!clean) {
      Instant erased = log.time(start - 1, log.actions(start - 1).orElse(List.of()));
      table.files().storage().delete(log.lastCheckpoint());
      delete(each -> each.version() >= start && each.kind().startsWith("checkpoint."));
      checkpoint(start, erased);
    }
    delete(each -> each.version() <= start && each.kind().contains(".compacted."));
    delete(each -> each.version() < start && each.isEntry());
    delete(each -> each.version() < start);
    // Only the checkpoints that went had sidecars, unless another tool has written one since.
    if (log.list().files().keySet().stream()
        .noneMatch(name -> name.matches("\\d{20}\\.checkpoint\\.[^.]+-[^.]+\\.\\w+"))) {
      table.files().storage().deleteTree(log.folder().resolve("_sidecars"));
    }
    latest = Commit.empty(latest, "VACUUM END", Erasures.purgedThrough(count, latest.metadata()));
    if (latest.version() - start >= TableProperties.checkpointInterval(latest.metadata())) {
      checkpoint(
          latest.version(), Instant.now().minus(PropertyValues.retention(latest.metadata())));
    }
  }

  private void checkpoint(long version, Instant expired) throws IOException {
    KernelLog.at(table.files(), version)
        .checkpoint(table.at(version).metadata(), expired, table.stillIs(latest.id()));
  }

  /** From the oldest on, so that what is left has no gap. */
  private void delete(Predicate<LogFile> which) throws IOException {
    List<LogFile> files = LogFile.in(log.list()).stream().filter(which).toList();
    table.stillIs(latest.id()).check();
    for (LogFile each : files) {
      table.files().storage().delete(each.file().location());
    }
    log.forgetListing();
    table.files().storage().sync(List.of(log.folder()));
  }
}
