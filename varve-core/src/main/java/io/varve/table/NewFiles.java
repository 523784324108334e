package io.varve.table;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.WrittenFile;
import io.varve.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The files that a transaction has written and that no version names yet. */
final class NewFiles {
  private final DeltaTable table;
  private final Storage storage;
  private final boolean folderIsNew;
  private final Set<Path> written = new LinkedHashSet<>();

  // An engine that fails does not say what it wrote, so it writes where nothing else is.
  private final Path staging;

  NewFiles(DeltaTable table) {
    this.table = table;
    this.storage = table.storage();
    this.folderIsNew = !Files.exists(table.folder());
    this.staging = table.stateFolder().resolve("staging-" + UUID.randomUUID());
  }

  List<DataFile> writeData(Session session, Plan rows) {
    List<DataFile> files = new ArrayList<>();
    for (WrittenFile file : stage(session, rows)) {
      String name = "part-" + UUID.randomUUID() + ".parquet";
      place(file, table.folder().resolve(name));
      files.add(
          new DataFile(
              name,
              file.bytes(),
              System.currentTimeMillis(),
              Statistics.of(file),
              Optional.empty(),
              Map.of()));
    }
    return files;
  }

  List<Path> writeState(Session session, Plan rows) {
    return stage(session, rows).stream()
        .map(file -> place(file, table.stateFile("state-" + UUID.randomUUID() + ".parquet")))
        .toList();
  }

  void write(Path file, byte[] content) {
    try {
      storage.createFolder(requireNonNull(file.getParent()));
      written.add(file);
      storage.create(file, content);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private List<WrittenFile> stage(Session session, Plan rows) {
    try {
      storage.createFolder(staging);
    } catch (IOException e) {
      throw failed(e);
    }
    return session.write(rows, staging);
  }

  private Path place(WrittenFile file, Path target) {
    try {
      written.add(target);
      storage.move(file.path(), target);
      return target;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Gets everything onto the disk that a log entry is about to name, and makes room for that. */
  void force() {
    try {
      clearStaging();
      storage.createFolder(table.log().folder());
      Set<Path> folders = new LinkedHashSet<>();
      for (Path file : written) {
        storage.force(file);
        folders.add(requireNonNull(file.getParent()));
      }
      for (Path folder : folders) {
        storage.force(folder);
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Deletes them all, and the table's folder if they were all that it was made for. */
  void discard() throws IOException {
    clearStaging();
    for (Path file : written) {
      storage.delete(file);
    }
    written.clear();
    if (!table.exists()) {
      storage.delete(table.stateFolder());
      storage.delete(table.log().folder());
      if (folderIsNew) {
        storage.delete(table.folder());
      }
    }
  }

  private void clearStaging() throws IOException {
    if (Files.exists(staging)) {
      try (Stream<Path> left = Files.walk(staging)) {
        for (Path path : left.sorted(Comparator.reverseOrder()).toList()) {
          storage.delete(path);
        }
      }
    }
  }

  private VarveException failed(IOException cause) {
    return VarveException.retry("cannot write to " + table.folder() + ": " + cause, cause);
  }
}
