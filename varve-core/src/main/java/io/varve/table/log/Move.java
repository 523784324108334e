package io.varve.table.log;

import io.varve.Location;
import io.varve.storage.FileInfo;
import io.varve.storage.InParallel;
import io.varve.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves a table's folder. Where no folder can be renamed, it copies the table with its log under
 * another name, drops the old table, and only then gives the log its name. The drop is a commit, so
 * it fails if a writer has added what was not copied. Each step can be repeated.
 */
public final class Move {
  private static final String WAITING_LOG = "_varve_moving_log";

  private Move() {}

  /** Moves a table or a link, or finishes a move that was interrupted. Call it under the lease. */
  public static void run(TableFolder from, Location to, boolean exists) throws IOException {
    Storage storage = from.storage();
    if (!storage.isObjectStore()) {
      if (exists) {
        storage.moveFolder(from.location(), to);
      }
      return;
    }
    Location waiting = to.resolve(WAITING_LOG);
    if (exists) {
      boolean isTable = Drop.showsTable(from.log(), from.log().list());
      InParallel.map(
          filesIn(storage, from.location()),
          file -> {
            Location copy =
                file.location().isWithin(from.log().folder())
                    ? moved(file, from.log().folder(), waiting)
                    : moved(file, from.location(), to);
            storage.copy(file, copy);
            return copy;
          });
      if (isTable) {
        Drop.begin(from);
      } else {
        storage.deleteTree(from.location());
      }
    }
    publish(storage, waiting, to.resolve(TableFolder.LOG_FOLDER));
    Drop.finish(from);
  }

  /** The newest entry comes first, so that no reader takes an older version for the latest. */
  private static void publish(Storage storage, Location waiting, Location log) throws IOException {
    List<FileInfo> files = filesIn(storage, waiting);
    InParallel.Request<FileInfo, FileInfo> copy =
        file -> {
          storage.copy(file, moved(file, waiting, log));
          return file;
        };
    LogListing listing = LogListing.of(files);
    InParallel.map(listing.newest().flatMap(listing::entry).stream().toList(), copy);
    storage.deleteAll(InParallel.map(files, copy));
    storage.deleteTree(waiting);
  }

  private static Location moved(FileInfo file, Location from, Location to) {
    List<String> names = file.location().names();
    return to.resolve(String.join("/", names.subList(from.names().size(), names.size())));
  }

  private static List<FileInfo> filesIn(Storage storage, Location folder) throws IOException {
    List<FileInfo> files = new ArrayList<>();
    for (FileInfo inner : storage.list(folder)) {
      files.addAll(inner.isFolder() ? filesIn(storage, inner.location()) : List.of(inner));
    }
    return files;
  }
}
