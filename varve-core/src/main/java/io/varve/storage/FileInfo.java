package io.varve.storage;

import io.varve.Location;
import java.time.Instant;

/** What a listing says of a file or a folder. All but {@link #isLink} describe a link's target. */
public interface FileInfo {
  Location location();

  boolean isFolder();

  /** Whether it is a regular file. A broken link or a device is neither that nor a folder. */
  boolean isFile();

  /** Whether it is a symbolic link, which only a local disk has. */
  default boolean isLink() {
    return false;
  }

  long bytes();

  Instant modified();

  /**
   * Text that changes whenever the content does: the size, a space, and then times or an ETag. It
   * is stored, so a storage must not change how it spells it.
   */
  String stamp();

  default String name() {
    return location().name();
  }
}
