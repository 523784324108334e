package io.varve;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Lakes that a release wrote. The commands that made each lie beside its archive. */
public final class KeptLakes {
  private KeptLakes() {}

  public static void unpack(String name, Path lake) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(KeptLakes.class.getResourceAsStream("/lakes/" + name + ".zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = lake.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }
}
