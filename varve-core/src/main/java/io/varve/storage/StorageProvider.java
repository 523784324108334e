package io.varve.storage;

import io.varve.Location;
import java.util.Optional;

/**
 * How a module offers storage other than {@link LocalDisk}, through {@link
 * java.util.ServiceLoader}.
 */
public interface StorageProvider {
  /** Empty if the location is not this provider's. */
  Optional<Storage> storage(Location location);
}
