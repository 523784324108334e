package io.varve.storage;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How a module offers storage other than {@link LocalDisk}, through {@link
 * java.util.ServiceLoader}.
 */
public interface StorageProvider {
  static List<StorageProvider> all() {
    return Providers.ALL;
  }

  /** The path that a URI names, in which nothing is escaped. Empty if it is not this provider's. */
  Optional<Path> path(String uri);

  /** Empty if the path is not this provider's. */
  Optional<Storage> storage(Path path);
}
