package io.varve.table;

import static java.util.Objects.requireNonNull;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.WrittenFile;
import io.varve.engine.WrittenVector;
import io.varve.plan.Plan;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** The files that a transaction has written and that no version names yet. */
final class NewFiles {
  static final String STAGING = "staging-";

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
    this.staging = table.stateFolder().resolve(STAGING + UUID.randomUUID());
  }

  /** Moves files out of {@link #staging}, to be the table's. */
  List<DataFile> placeData(List<WrittenFile> staged, Partition partition) {
    List<DataFile> files = new ArrayList<>();
    for (WrittenFile file : staged) {
      String name = partition.folder() + "part-" + UUID.randomUUID() + ".parquet";
      place(file.path(), table.folder().resolve(name));
      files.add(
          new DataFile(
              name.replace("%", "%25"),
              partition,
              file.bytes(),
              System.currentTimeMillis(),
              Statistics.of(file),
              Optional.empty(),
              Map.of()));
    }
    return files;
  }

  /** The same for deletion vectors, by the numbers that the engine gave them. */
  Map<Long, DeletionVectorDescriptor> placeVectors(Map<Long, WrittenVector> staged) {
    Map<Path, UUID> ids = new HashMap<>();
    Map<Long, DeletionVectorDescriptor> vectors = new TreeMap<>();
    staged.forEach(
        (number, vector) -> {
          UUID id = ids.computeIfAbsent(vector.file(), file -> UUID.randomUUID());
          vectors.put(
              number,
              new DeletionVectorDescriptor(
                  DeletionVectorDescriptor.UUID_DV_MARKER,
                  Base85Codec.encodeUUID(id),
                  Optional.of(vector.offset()),
                  vector.bytes(),
                  vector.rows()));
        });
    ids.forEach((file, id) -> place(file, table.folder().resolve(VectorReader.fileName(id))));
    return vectors;
  }

  StateFiles writeState(Session session, Plan rows) {
    List<WrittenFile> staged = session.write(rows, staging());
    List<Path> paths =
        staged.stream()
            .map(
                file ->
                    place(file.path(), table.stateFile("state-" + UUID.randomUUID() + ".parquet")))
            .toList();
    return new StateFiles(paths, staged.stream().mapToLong(WrittenFile::rows).sum());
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

  /** Where the engine writes. */
  Path staging() {
    try {
      storage.createFolder(staging);
    } catch (IOException e) {
      throw failed(e);
    }
    return staging;
  }

  private Path place(Path file, Path target) {
    try {
      storage.createFolder(requireNonNull(target.getParent()));
      written.add(target);
      storage.move(file, target);
      return target;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /**
   * Gets everything onto the disk that a log entry is about to name, and makes room for that. Files
   * that a later write of the same transaction replaced are deleted.
   */
  void force(List<DataFile> added) {
    Set<Path> named = new HashSet<>();
    added.forEach(file -> named.addAll(file.paths(table)));
    try {
      storage.deleteTree(staging);
      for (Path file : List.copyOf(written)) {
        if (!named.contains(file) && !file.startsWith(table.stateFolder())) {
          delete(file);
        }
      }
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
    storage.deleteTree(staging);
    for (Path file : List.copyOf(written)) {
      delete(file);
    }
    if (!table.exists()) {
      storage.delete(table.stateFolder());
      storage.delete(table.log().folder());
      if (folderIsNew) {
        storage.delete(table.folder());
      }
    }
  }

  /** Deletes a file, and the partition folders that held nothing else. */
  private void delete(Path file) throws IOException {
    storage.delete(file);
    written.remove(file);
    Path folder = requireNonNull(file.getParent());
    while (!folder.equals(table.folder())
        && !folder.equals(table.stateFolder())
        && storage.delete(folder)) {
      folder = requireNonNull(folder.getParent());
    }
  }

  private VarveException failed(IOException cause) {
    return VarveException.retry("cannot write to " + table.folder() + ": " + cause, cause);
  }
}
