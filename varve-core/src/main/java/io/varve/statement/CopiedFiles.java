package io.varve.statement;

import io.varve.files.FileFingerprint;
import io.varve.files.options.ListedFile;
import io.varve.storage.Storage;
import io.varve.table.format.StoredJson;
import io.varve.table.log.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The files that COPY INTO has taken into a table, which its state document lists. */
final class CopiedFiles {
  /** The document. A path that was taken several times has its latest content last. */
  record Copied(List<FileFingerprint> files) {}

  /** What a file is to the table. */
  enum Standing {
    NEW,
    TAKEN,
    CHANGED
  }

  private final List<FileFingerprint> files;

  /** As the statement found it, so that the order of its files decides nothing. */
  private final Map<String, List<FileFingerprint>> byPath = new HashMap<>();

  private final Map<String, List<Integer>> byContent = new HashMap<>();
  private boolean changed;

  CopiedFiles(String document, String table) {
    files =
        new ArrayList<>(
            document.isEmpty()
                ? List.of()
                : StoredJson.read(document, Copied.class, table).files());
    for (int i = 0; i < files.size(); i++) {
      byPath.computeIfAbsent(files.get(i).path(), unused -> new ArrayList<>()).add(files.get(i));
      byContent.computeIfAbsent(content(files.get(i)), unused -> new ArrayList<>()).add(i);
    }
  }

  private static String content(FileFingerprint file) {
    return file.checksum() + " " + file.path().substring(file.path().lastIndexOf('/') + 1);
  }

  FileFingerprint look(ListedFile file) {
    return FileFingerprint.of(file, byPath.getOrDefault(file.path().toString(), List.of()));
  }

  /** A file that was moved is noted in its new place, so that its old one is free for another. */
  Standing standing(FileFingerprint file, Predicate<String> isIgnored) {
    Optional<FileFingerprint> here = latest(file.path());
    if (here.filter(taken -> taken.checksum().equals(file.checksum())).isPresent()) {
      return Standing.TAKEN;
    }
    for (int i : byContent.getOrDefault(content(file), List.of())) {
      FileFingerprint old = files.get(i);
      if (here.isEmpty() && hasLeft(old) && old.hasRowsOf(file, isIgnored)) {

        files.set(i, file);
        changed = true;
        return Standing.TAKEN;
      }
    }
    return here.isEmpty() ? Standing.NEW : Standing.CHANGED;
  }

  /** Whether its path is gone, or holds another file now. */
  private boolean hasLeft(FileFingerprint old) {
    return !Storage.exists(old.file())
        || !look(ListedFile.alone(old.path())).checksum().equals(old.checksum());
  }

  private Optional<FileFingerprint> latest(String path) {
    return byPath.getOrDefault(path, List.of()).stream().reduce((earlier, later) -> later);
  }

  /** A file that was taken, is still there, and has the name and the rows of this one. */
  Optional<FileFingerprint> twin(FileFingerprint file, Predicate<String> isIgnored) {
    return byContent.getOrDefault(content(file), List.of()).stream()
        .map(files::get)
        .filter(old -> old.hasRowsOf(file, isIgnored))
        .findFirst();
  }

  Stream<String> paths() {
    return byPath.keySet().stream();
  }

  void add(List<FileFingerprint> taken) {
    files.removeAll(Set.copyOf(taken));
    files.addAll(taken);
    changed |= !taken.isEmpty();
  }

  boolean isChanged() {
    return changed;
  }

  State state() {
    return new State(StoredJson.write(new Copied(files)), List.of());
  }
}
