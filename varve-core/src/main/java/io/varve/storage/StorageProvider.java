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

  /** Whether it is asked before the others. */
  default boolean comesFirst() {
    return false;
  }

  /** What the providers that do not come first would offer. */
  static Optional<Storage> ordinary(Location location) {
    return Providers.ALL.stream()
        .filter(provider -> !provider.comesFirst())
        .flatMap(provider -> provider.storage(location).stream())
        .findFirst();
  }
}
