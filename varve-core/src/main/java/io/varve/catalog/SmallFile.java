package io.varve.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;

/** A small file of text that describes a part of the lake, and is replaced as a whole. */
public record SmallFile(Storage storage, Location file) {
  public Optional<String> read() {
    try {
      return Optional.of(new String(storage.readAll(file), UTF_8));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      // A part of its path may be a file.
      if (storage.lookUp(file).filter(FileInfo::isFile).isEmpty()) {
        return Optional.empty();
      }
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    }
  }

  public void write(String text) {
    try {
      storage.put(file, out -> out.write(text.getBytes(UTF_8)), Storage.Guard.NONE);
    } catch (IOException e) {
      throw VarveException.retry("cannot write " + file + ": " + e, e);
    }
  }

  public void delete() {
    try {
      storage.delete(file);
      storage.sync(List.of(file.parent()));
    } catch (IOException e) {
      throw VarveException.retry("cannot delete " + file + ": " + e, e);
    }
  }
}
