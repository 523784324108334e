package io.varve.files.records;

import io.varve.Location;
import io.varve.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;

/** Lets a library that opens only local files open one that lies elsewhere. */
public final class LocalCopy {
  public interface Opener<T> {
    T open(File file) throws IOException;
  }

  private LocalCopy() {}

  /** The copy loses its name at once, and lasts until what was opened is closed. */
  public static <T> T open(Location file, Opener<T> opener) throws IOException {
    if (file.isLocal()) {
      return opener.open(file.toPath().toFile());
    }
    Storage storage = Storage.of(file);
    try (Storage.Scratch scratch = storage.scratch(file);
        InputStream from = storage.read(file)) {
      Location copy = Location.of(scratch.folder()).resolve("copy");
      scratch.disk().put(copy, from::transferTo, Storage.Guard.NONE);
      return opener.open(copy.toPath().toFile());
    }
  }
}
