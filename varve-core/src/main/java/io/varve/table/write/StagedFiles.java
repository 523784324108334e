package io.varve.table.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.VectorFile;
import io.varve.engine.parquet.WrittenFile;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.format.ChangeFiles;
import io.varve.table.format.DataFile;
import io.varve.table.format.DeletionVector;
import io.varve.table.format.Partition;
import io.varve.table.format.Statistics;
import io.varve.table.log.DeletionVectorReader;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.Manifest;
import io.varve.table.log.State;
import io.varve.table.log.StateFiles;
import io.varve.table.log.TableFolder;
import io.varve.table.scan.FileLocations;
import java.io.IOException;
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
import java.util.stream.Stream;

/** The files that a transaction has written and that no version names yet. */
final class StagedFiles {
  static final String STAGING = "staging-";

  private final DeltaTable table;
  private final TableFolder folder;
  private final Storage storage;
  private final boolean tableIsNew;
  private final boolean folderIsNew;

  /** What the engine wrote, which is not durable until it is synced. */
  private final Set<Location> written = new LinkedHashSet<>();

  /** Deletion vector files that are put only if the commit names them. */
  private final Map<Location, VectorFile> pending = new HashMap<>();

  /** What was put from here, which is durable at once. */
  private final Set<Location> put = new HashSet<>();

  StagedFiles(DeltaTable table, boolean tableIsNew) {
    this.table = table;
    this.folder = table.files();
    this.storage = folder.storage();
    this.tableIsNew = tableIsNew;
    this.folderIsNew = tableIsNew && storage.lookUp(folder.location()).isEmpty();
  }

  private FileTarget target(Map<Long, Location> folders, String prefix, String suffix) {
    return new FileTarget(
        storage,
        folders,
        new FileTarget.Names(prefix, suffix),
        folder.stateFolder().resolve(STAGING + UUID.randomUUID()),
        written::add);
  }

  /**
   * Writes rows as data files.
   *
   * @param partitions by the number of each group of rows, as {@link Session#write} takes it
   */
  List<DataFile> writeData(
      Session session, Plan rows, List<ParquetField> fields, Map<Long, Partition> partitions) {
    Map<Long, Location> folders = new HashMap<>();
    partitions.forEach(
        (group, partition) -> folders.put(group, folder.location().resolve(partition.folder())));
    List<DataFile> files = new ArrayList<>();
    session
        .write(rows, fields, target(folders, "part-", ".parquet"))
        .forEach(
            (group, itsFiles) -> {
              Partition partition = requireNonNull(partitions.get(group));
              itsFiles.forEach(file -> files.add(dataFile(file, partition)));
            });
    return files;
  }

  /**
   * Writes rows as {@link ChangeFiles}. Their statistics have no values, which nobody would use.
   */
  List<DataFile> writeChange(Session session, Plan rows, List<ParquetField> fields) {
    FileTarget target =
        target(Map.of(0L, folder.location().resolve(ChangeFiles.FOLDER)), "varve-", ".parquet");
    return session.write(rows, fields, target).getOrDefault(0L, List.of()).stream()
        .map(
            file ->
                new DataFile(
                    ChangeFiles.FOLDER + "/" + file.path().name(),
                    Partition.NONE,
                    file.bytes(),
                    System.currentTimeMillis(),
                    Statistics.ofRows(file.rows()),
                    Optional.empty(),
                    Map.of()))
        .toList();
  }

  private static DataFile dataFile(WrittenFile file, Partition partition) {
    return new DataFile(
        (partition.folder() + file.path().name()).replace("%", "%25"),
        partition,
        file.bytes(),
        System.currentTimeMillis(),
        Statistics.of(file),
        Optional.empty(),
        Map.of());
  }

  /** Writes deletion vectors as {@link Session#writeVectors} does, by their files' numbers. */
  Map<Long, DeletionVector> writeVectors(
      Session session, Plan positions, List<DataFile> files, DeletionVectors masks) {
    Map<Long, DeletionVector> vectors = new TreeMap<>();
    session
        .writeVectors(
            positions,
            files.stream().map(masks::of).toList(),
            target(
                Map.of(0L, folder.location()),
                DeletionVectorReader.PREFIX,
                DeletionVectorReader.SUFFIX))
        .forEach(
            (number, vector) -> {
              DeletionVector described = DeletionVectorReader.describe(vector);
              vectors.put(number, described);
              vector
                  .pending()
                  .ifPresent(
                      content -> {
                        pending.put(vector.file(), content);
                        masks.expect(described, content);
                      });
            });
    return vectors;
  }

  StateFiles writeState(Session session, Plan rows) {
    List<WrittenFile> files =
        session
            .write(
                rows,
                ParquetField.of(rows.columns()),
                target(Map.of(0L, folder.stateFolder()), "state-", ".parquet"))
            .getOrDefault(0L, List.of());
    return new StateFiles(
        files.stream().map(WrittenFile::path).toList(),
        files.stream().mapToLong(WrittenFile::rows).sum());
  }

  /** Writes a manifest, and returns its file name. */
  String writeManifest(State state) {
    Location file = folder.stateFile("manifest-" + UUID.randomUUID() + ".json");
    put(file, Manifest.content(folder, state));
    return file.name();
  }

  /** Writes a state file of JSON, and returns its file name. */
  String writePage(String json) {
    Location file = folder.stateFile("page-" + UUID.randomUUID() + ".json");
    put(file, json.getBytes(UTF_8));
    return file.name();
  }

  private void put(Location file, byte[] content) {
    put.add(file);
    try {
      storage.putIfAbsent(file, content, Storage.Guard.NONE);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /**
   * Makes everything durable that a log entry is about to name. Files that a later write of the
   * same transaction replaced are deleted.
   */
  void sync(List<DataFile> added) {
    Set<Location> named = new HashSet<>();
    added.forEach(file -> named.addAll(FileLocations.of(folder, file)));
    pending.keySet().retainAll(named);
    pending.forEach((file, content) -> put(file, content.content()));
    try {
      for (Location file : List.copyOf(written)) {
        if (!named.contains(file) && !file.parent().equals(folder.stateFolder())) {
          delete(file);
        }
      }
      if (!written.isEmpty()) {
        storage.sync(written);
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Deletes them all, and the table's folder if they were all that it was made for. */
  void discard() throws IOException {
    for (Location file : Stream.concat(written.stream(), put.stream()).toList()) {
      delete(file);
    }
    if (tableIsNew && !table.exists()) {
      storage.delete(folder.stateFolder());
      storage.delete(folder.log().folder());
      if (folderIsNew) {
        storage.delete(folder.location());
      }
    }
  }

  /** Deletes a file, and the partition folders that held nothing else. */
  private void delete(Location file) throws IOException {
    storage.delete(file);
    written.remove(file);
    Location parent = file.parent();
    while (!parent.equals(folder.location())
        && !parent.equals(folder.stateFolder())
        && storage.delete(parent)) {
      parent = parent.parent();
    }
  }

  private VarveException failed(IOException cause) {
    return VarveException.retry("cannot write to " + folder + ": " + cause, cause);
  }
}
