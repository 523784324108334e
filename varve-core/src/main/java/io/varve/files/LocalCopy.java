package io.varve.files;

import io.varve.storage.LocalPaths;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets a library that opens only local files open one that lies elsewhere. */
final class LocalCopy {
  interface Opener<T> {
    T open(File file) throws IOException;
  }

  private LocalCopy() {}

  /** The copy loses its name at once, and lasts until what was opened is closed. */
  static <T> T open(Path path, Opener<T> opener) throws IOException {
    if (LocalPaths.isLocal(path)) {
      return opener.open(path.toFile());
    }
    Path copy = Files.createTempFile("varve-", null);
    try {
      try (InputStream from = Files.newInputStream(path);
          OutputStream to = Files.newOutputStream(copy)) {
        from.transferTo(to);
      }
      return opener.open(copy.toFile());
    } finally {
      Files.delete(copy);
    }
  }
}
