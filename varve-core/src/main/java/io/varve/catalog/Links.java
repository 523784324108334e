package io.varve.catalog;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A link is a folder of the lake that holds only the path of a Delta table elsewhere. */
public final class Links {
  private Links() {}

  private static Path file(Path folder) {
    return folder.resolve("_varve").resolve("link");
  }

  static Optional<Path> target(Path folder) {
    try {
      return Files.isRegularFile(file(folder))
          ? Optional.of(Location.parse(Files.readString(file(folder)).replaceFirst("\n$", "")))
          : Optional.empty();
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + file(folder) + ": " + e, e);
    }
  }

  static DeltaTable follow(String name, Path target) {
    DeltaTable table = DeltaTable.at(target);
    if (!table.exists()) {
      throw VarveException.usage(
          "the location of " + name + ", " + target + ", holds no Delta table",
          "give the folder that has its _delta_log");
    }
    return table;
  }

  public static void create(String name, Path folder, Path target) {
    String path = follow(name, target).folder().toString();
    try {
      Storage storage = Storage.of(folder);
      storage.createFolder(folder.resolve("_varve"));
      storage.replace(
          file(folder), (path + "\n").getBytes(StandardCharsets.UTF_8), Storage.Guard.NONE);
    } catch (IOException e) {
      throw VarveException.retry("cannot write " + file(folder) + ": " + e, e);
    }
  }
}
