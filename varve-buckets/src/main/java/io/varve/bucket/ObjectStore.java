package io.varve.bucket;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One bucket of one service. Each method repeats a request that is throttled or gets no reply, so a
 * request may arrive twice. A refusal is a {@link Refusal}.
 */
interface ObjectStore {
  /**
   * @param version changes whenever the content does: an ETag without quotes, or a generation
   */
  record Item(String key, long bytes, Instant modified, String version, boolean isFolder) {
    static Item folder(String key) {
      return new Item(key, 0, Instant.EPOCH, "", true);
    }
  }

  /** Some bytes of one version of an object, as they arrive. */
  record Download(InputStream content, long bytes, String version) {}

  /** What a request needs to be allowed. */
  enum Action {
    LIST,
    READ,
    WRITE,
    DELETE
  }

  /** The most entries that any of the services lists in one reply. */
  int PAGE = 1000;

  /** The size of the parts in which a bigger file is sent. */
  int PART_BYTES = 16 << 20;

  int ATTEMPTS = 7;

  /**
   * What lies directly under a prefix. The key of a folder ends in a slash.
   *
   * @param most it need not go on after so many
   */
  List<Item> list(String prefix, int most) throws IOException;

  Item head(String key) throws IOException;

  /**
   * @param length {@link Long#MAX_VALUE} for all that follows
   */
  Download get(String key, long offset, long length) throws IOException;

  /** Returns false if the key is taken. */
  boolean putIfAbsent(String key, byte[] content) throws IOException;

  void put(String key, Path content) throws IOException;

  void copy(Item from, String to) throws IOException;

  void delete(String key, Optional<String> ifVersion) throws IOException;

  /** The service's name for a permission. */
  String permission(Action action);

  /** Where the credentials come from, as advice. */
  String credentials();

  static String range(long offset, long length) {
    return "bytes=" + offset + "-" + (length > Long.MAX_VALUE / 2 ? "" : offset + length - 1);
  }

  static String unquoted(String etag) {
    return etag.replace("\"", "");
  }
}
