package io.varve.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.table.format.Json;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Deletes a table where no folder can be renamed.
 *
 * <p>A drop is a commit. It puts a <em>drop entry</em> after the newest file of the log, for which
 * it needs only the names of the files, so it works on a damaged log too. From then on Varve takes
 * the table to be absent, other writers have lost their version, and other tools refuse the table
 * for a feature that they do not know. Then everything else is deleted, and the drop entry goes
 * last. Whoever finds one that a crash has left can finish the work.
 */
public final class Drop {
  private static final String FEATURE = "varveDroppedTable";
  private static final int MOST_ENTRY_BYTES = 400;

  /** Earlier releases moved a table to a folder with this prefix, and then deleted that. */
  private static final String MOVED_ASIDE = "dropped-";

  private Drop() {}

  /** Whether a listing is that of a table that exists. */
  public static boolean showsTable(Log log, LogListing listing) {
    return listing.newest().isPresent() && dropEntry(log, listing).isEmpty();
  }

  /** Whether a listing is that of a table whose drop has not been finished. */
  public static boolean isUnfinished(Log log, LogListing listing) {
    return dropEntry(log, listing).isPresent();
  }

  private static Optional<FileInfo> dropEntry(Log log, LogListing listing) {
    return listing
        .newest()
        .flatMap(listing::entry)
        .filter(entry -> entry.bytes() <= MOST_ENTRY_BYTES && !entry.isFolder())
        .filter(
            entry -> {
              try {
                return new String(log.content(entry), UTF_8).contains(protocol());
              } catch (NoSuchFileException finishedMeanwhile) {
                return true;
              } catch (IOException e) {
                throw VarveException.retry("cannot read " + entry.location() + ": " + e, e);
              }
            });
  }

  private static String protocol() {
    return "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"%1$s\"],\"writerFeatures\":[\"%1$s\"]}}"
        .formatted(FEATURE);
  }

  /** Drops a table that exists in the log's last listing. */
  public static void run(TableFolder table) throws IOException {
    begin(table);
    finish(table);
  }

  /** Puts the drop entry, unless the log has gained another since its last listing. */
  static void begin(TableFolder table) throws IOException {
    Storage storage = table.storage();
    Log log = table.log();
    Optional<Long> newest = log.listed().newest();
    for (FileInfo inner : storage.list(table.location())) {
      if (inner.isFolder() && holdsTable(storage.list(inner.location()))) {
        throw VarveException.usage(
            "the folder of " + table.name() + " also holds the table " + inner.name(),
            "move that one elsewhere first");
      }
    }
    // What a symbolic link leads to is not the lake's to change.
    for (Location folder : List.of(table.location(), log.folder())) {
      if (storage.find(folder).filter(FileInfo::isLink).isPresent()) {
        storage.delete(folder);
        storage.deleteTree(table.location());
        log.forgetListing();
        return;
      }
    }
    ObjectNode info = Json.object();
    info.putObject("commitInfo")
        .put("timestamp", System.currentTimeMillis())
        .put("operation", "DROP TABLE")
        .put("txnId", UUID.randomUUID().toString());
    Log.Outcome outcome =
        log.put(
            newest.orElseThrow() + 1,
            (info + "\n" + protocol() + "\n").getBytes(UTF_8),
            () -> {
              if (!log.list().newest().equals(newest)) {
                throw lost(table);
              }
            });
    if (outcome instanceof Log.Outcome.Lost) {
      throw lost(table);
    } else if (outcome instanceof Log.Outcome.Failed failed) {
      throw failed.cause();
    } else if (outcome instanceof Log.Outcome.Unknown unknown) {
      throw unknown.cause();
    }
    log.forgetListing();
  }

  private static VarveException lost(TableFolder table) {
    return LostRace.failure(
        "another writer changed " + table.name() + " first; it was not dropped");
  }

  private static boolean holdsTable(List<FileInfo> folder) {
    return folder.stream().anyMatch(file -> file.name().equals(TableFolder.LOG_FOLDER));
  }

  /**
   * Deletes what is left of a table, if its log ends in a drop entry.
   *
   * <p>Someone else may finish first and make a new table here. So all files are listed while the
   * drop entry still stands, and a log's file, whose name will recur, is deleted only if it is
   * still the one that was listed.
   */
  public static void finish(TableFolder table) throws IOException {
    Storage storage = table.storage();
    Log log = table.log();
    Optional<FileInfo> entry = dropEntry(log, log.listed());
    if (entry.isEmpty()) {
      return;
    }
    try {
      byte[] content = log.content(entry.get());
      List<FileInfo> remains = new ArrayList<>();
      collect(storage, storage.list(table.location()), remains);
      if (!Arrays.equals(content, storage.readAll(entry.get().location()))) {
        return;
      }
      Predicate<FileInfo> isData =
          file -> !file.isFolder() && !file.location().parent().equals(log.folder());
      storage.deleteAll(remains.stream().filter(isData).toList());
      for (FileInfo file : remains.stream().filter(isData.negate()).toList()) {
        if (file.isFolder() || file.isLink()) {
          storage.delete(file.location());
        } else if (!file.location().equals(entry.get().location())) {
          storage.deleteIfUnchanged(file);
        }
      }
      // An older entry must not outlive the drop entry, even through a power cut.
      storage.sync(List.of(log.folder()));
      LogListing left = log.list();
      if (!Arrays.equals(content, storage.readAll(entry.get().location()))) {
        return;
      } else if (new LogListing(left.files().headMap(entry.get().name(), false))
          .newest()
          .isPresent()) {
        throw new IOException(
            "files of " + log.folder() + " changed while they were being deleted");
      }
      storage.deleteIfUnchanged(entry.get());
      storage.delete(log.folder());
      storage.delete(table.location());
    } catch (NoSuchFileException ignored) {
      // Someone else has finished it.
    } finally {
      log.forgetListing();
    }
  }

  /**
   * Lists files before their folders, and a log's from the oldest on. Other tables are left out.
   */
  private static void collect(Storage storage, List<FileInfo> folder, List<FileInfo> found)
      throws IOException {
    for (FileInfo file : folder.stream().sorted(Comparator.comparing(FileInfo::name)).toList()) {
      if (file.isFolder() && !file.isLink()) {
        List<FileInfo> inner = storage.list(file.location());
        if (holdsTable(inner)) {
          continue;
        }
        collect(storage, inner, found);
      }
      found.add(file);
    }
  }

  /** Finishes the interrupted drops of the tables in a lake's or a schema's folder. */
  public static void finishAllIn(Location parent, Storage storage) throws IOException {
    for (FileInfo folder : storage.list(parent)) {
      if (folder.isFolder() && !folder.isLink()) {
        TableFolder other = new TableFolder(folder.location(), storage);
        try {
          if (isUnfinished(other.log(), other.log().list())) {
            try (Lease lease = Lease.take(other, Duration.ZERO)) {
              finish(other);
            }
          }
        } catch (VarveException ignored) {
          // Another table's damage, or its writer, is no reason to fail the work on this one.
        }
      }
    }
    for (FileInfo moved : storage.list(parent.resolve(TableFolder.OWN_FOLDER))) {
      if (moved.name().startsWith(MOVED_ASIDE)) {
        storage.deleteTree(moved.location());
      }
    }
  }
}
