package io.varve.storage;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How a module offers storage other than {@link LocalDisk}, through {@link
 * java.util.ServiceLoader}.
 */
public interface StorageProvider {
  /** Empty if the path is not this provider's. */
  Optional<Storage> storage(Path path);
}
