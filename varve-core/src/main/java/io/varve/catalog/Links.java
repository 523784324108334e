package io.varve.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** A link is a folder of the lake that holds only the location of a Delta table elsewhere. */
final class Links {
  private Links() {}

  private static Location file(Location folder) {
    return folder.resolve("_varve").resolve("link");
  }

  static Optional<Location> target(Storage storage, Location folder) {
    try {
      String line = new String(storage.readAll(file(folder)), UTF_8);
      return Optional.of(Location.of(line.replaceFirst("\n$", "")));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      if (storage.lookUp(file(folder)).filter(FileInfo::isFile).isEmpty()) {
        return Optional.empty();
      }
      throw VarveException.retry("cannot read " + file(folder) + ": " + e, e);
    }
  }

  /** Refuses a link's target that holds no table. */
  static DeltaTable require(String name, DeltaTable target) {
    if (!target.existedWhenListed()) {
      throw VarveException.usage(
          "the location of " + name + ", " + target + ", holds no Delta table",
          "give the folder that has its _delta_log");
    }
    return target;
  }

  static void create(Storage storage, Location folder, Location target) {
    try {
      storage.put(
          file(folder), out -> out.write((target + "\n").getBytes(UTF_8)), Storage.Guard.NONE);
    } catch (IOException e) {
      throw VarveException.retry("cannot write " + file(folder) + ": " + e, e);
    }
  }
}
