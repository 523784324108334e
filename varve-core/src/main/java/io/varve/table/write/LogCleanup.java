package io.varve.table.write;

import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.format.DataFile;
import io.varve.table.format.Features;
import io.varve.table.format.TableProperties;
import io.varve.table.log.KernelLog;
import io.varve.table.log.Log;
import io.varve.table.log.LogListing;
import io.varve.table.log.PropertyValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/**
 * Deletes the expired part of a log, as PROTOCOL.md's "Metadata Cleanup" says: what precedes the
 * newest checkpoint whose entry is older than {@code delta.logRetentionDuration}.
 */
public final class LogCleanup {

  private LogCleanup() {}

  /**
   * The files that may go, in the order in which they must.
   *
   * @param needed gives the oldest version that must stay. It is asked only if something has
   *     expired
   */
  public static List<LogFile> expired(TableVersion latest, LongSupplier needed) {
    Log log = latest.table().log();
    Optional<Duration> retention = PropertyValues.logRetention(latest.metadata());
    LogListing listed = log.listed();
    List<LogFile> files = LogFile.in(listed);
    NavigableSet<Long> starts = new TreeSet<>();
    for (LogFile file : retention.isEmpty() ? List.<LogFile>of() : files) {
      long version = file.version();
      FileInfo entry =
          file.kind().equals("checkpoint.parquet")
              ? listed.files().get(log.entry(version).name())
              : null;
      // Another run may be cleaning the log too.
      if (entry != null && entry.isFile()) {
        if (Duration.between(entry.modified(), Instant.now()).compareTo(retention.orElseThrow())
            < 0) {
          break;
        } else if (version >= TableProperties.protectedBefore(latest.metadata())) {
          starts.add(version);
        }
      }
    }
    Long start =
        starts.isEmpty() || before(starts.last(), files).isEmpty()
            ? null
            : starts.floor(Math.min(needed.getAsLong(), vouched(latest)));
    return start == null ? List.of() : before(start, files);
  }

  /**
   * The entries after Varve's last commit show whether another tool changed a view's or a history's
   * rows.
   */
  private static long vouched(TableVersion latest) {
    String version = latest.properties().get(TableProperties.VERSION);
    return version == null || TableKind.of(latest) == TableKind.TABLE
        ? latest.version()
        : Long.parseLong(version);
  }

  /** The entries go first, the oldest before the others, so that what is left has no gap. */
  private static List<LogFile> before(long start, List<LogFile> files) {
    return files.stream()
        .filter(file -> file.version() < start)
        .sorted(Comparator.comparing(file -> !file.isEntry()))
        .toList();
  }

  /** Deletes them, once the checkpoint that the log is to start at has been read. */
  public static void delete(TableVersion latest, List<LogFile> expired) throws IOException {
    if (expired.isEmpty()) {
      return;
    }
    DeltaTable table = latest.table();
    Features.requireWritable(table.name(), latest.metadata());
    long start = expired.stream().mapToLong(LogFile::version).max().orElseThrow() + 1;
    try {
      List<DataFile> unusedUnlessDamaged = KernelLog.at(table.files(), start).load().files().get();
    } catch (VarveException e) {
      if (table.log().list().files().containsKey(table.log().entry(start).name())) {
        throw e;
      }
      // Another run has cleaned further meanwhile.
      return;
    }
    table.stillIs(latest.id()).check();
    for (LogFile each : expired) {
      table.files().storage().deleteIfUnchanged(each.file());
    }
    table.log().forgetListing();
  }
}
