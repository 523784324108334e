package io.varve.bucket;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Offers the buckets of the three clouds. A process has one client for each. */
public final class BucketProvider implements StorageProvider {
  private static final Map<Address, Storage> KNOWN = new ConcurrentHashMap<>();

  @Override
  public Optional<Storage> storage(Location location) {
    return location.isLocal()
        ? Optional.empty()
        : Address.of(location).map(address -> KNOWN.computeIfAbsent(address, BucketProvider::open));
  }

  private static Storage open(Address address) {
    try {
      return new BucketStorage(
          address,
          switch (address.scheme()) {
            case "s3", "s3a" -> new S3Store(address.authority());
            case "gs" -> new GoogleStore(address.authority());
            default -> new AzureStore(address);
          });
    } catch (NoClassDefFoundError e) {
      throw VarveException.usage(
          "the client for " + address + " is not on the classpath",
          "on a cluster, give Spark its connector for " + address.scheme() + "://");
    }
  }
}
