package io.varve.safety;

import io.varve.Location;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Puts a test's disk under a lake. */
public final class Mounts implements StorageProvider {
  private static final Map<Path, Storage> DISKS = new ConcurrentHashMap<>();

  static <T> T with(Path lake, Storage disk, Supplier<T> work) {
    DISKS.put(lake, disk);
    try {
      return work.get();
    } finally {
      DISKS.remove(lake);
    }
  }

  @Override
  public Optional<Storage> storage(Location location) {
    return DISKS.entrySet().stream()
        .filter(mount -> location.isWithin(Location.of(mount.getKey())))
        .map(Map.Entry::getValue)
        .findAny();
  }
}
