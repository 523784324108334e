package io.varve.catalog;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import java.util.Optional;

/** A link is a folder of the lake that holds only the location of a Delta table elsewhere. */
final class Links {
  private Links() {}

  private static Location file(Location folder) {
    return folder.resolve("_varve").resolve("link");
  }

  static Optional<Location> target(Storage storage, Location folder) {
    return new SmallFile(storage, file(folder))
        .read()
        .map(line -> Location.of(line.replaceFirst("\n$", "")));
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
    new SmallFile(storage, file(folder)).write(target + "\n");
  }
}
