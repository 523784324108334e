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
import io.varve.table.log.PropertyValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Deletes the expired part of a log, as PROTOCOL.md's "Metadata Cleanup" says: what precedes the
 * newest checkpoint whose entry is older than {@code delta.logRetentionDuration}.
 */
public final class LogCleanup {
  private static final Pattern VERSIONED = Pattern.compile("\\.?(\\d{20})\\.(.*)");

  private LogCleanup() {}

  /**
   * The files that may go, in the order in which they must.
   *
   * @param needed gives the oldest version that must stay. It is asked only if something has
   *     expired
   */
  public static List<FileInfo> expired(TableVersion latest, LongSupplier needed) {
    Log log = latest.table().log();
    Optional<Duration> retention = PropertyValues.logRetention(latest.metadata());
    Map<String, FileInfo> listed = log.listed().files();
    Collection<FileInfo> files = listed.values();
    NavigableSet<Long> starts = new TreeSet<>();
    for (FileInfo file : retention.isEmpty() ? List.<FileInfo>of() : files) {
      long version = version(file);
      FileInfo entry =
          file.name().endsWith(".checkpoint.parquet") && version >= 0
              ? listed.get(log.entry(version).name())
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

  private static long version(FileInfo file) {
    Matcher name = VERSIONED.matcher(file.name());
    return name.matches() ? Long.parseLong(name.group(1)) : -1;
  }

  /** The entries go first, the oldest before the others, so that what is left has no gap. */
  private static List<FileInfo> before(long start, Collection<FileInfo> files) {
    return files.stream()
        .filter(file -> version(file) >= 0 && version(file) < start)
        .sorted(Comparator.comparing(file -> !file.name().matches("\\d{20}\\.json")))
        .toList();
  }

  /** Deletes them, once the checkpoint that the log is to start at has been read. */
  public static void delete(TableVersion latest, List<FileInfo> expired) throws IOException {
    if (expired.isEmpty()) {
      return;
    }
    DeltaTable table = latest.table();
    Features.requireWritable(table.name(), latest.metadata());
    long start = expired.stream().mapToLong(LogCleanup::version).max().orElseThrow() + 1;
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
    for (FileInfo file : expired) {
      table.files().storage().deleteIfUnchanged(file);
    }
    table.log().forgetListing();
  }
}
