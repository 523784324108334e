package io.varve.files.listing;

import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files that a path stands for, sorted.
 *
 * @param files those that Varve reads
 * @param others those of other kinds
 */
public record FileListing(List<ListedFile> files, List<ListedFile> others) {
  /**
   * A file itself, the files in and below a folder, or those that a glob matches. Links are
   * followed. Hidden, temporary and excluded files, and Delta tables, are skipped.
   *
   * @throws VarveException if there is no such file or folder
   */
  public static FileListing under(Location fileOrFolder, Exclusions exclusions) {
    return find(fileOrFolder, exclusions)
        .orElseThrow(
            () ->
                VarveException.usage(
                    "there is no file or folder " + fileOrFolder, "check the path"));
  }

  /** As {@link #under}, but empty if there is no such file or folder. */
  public static Optional<FileListing> find(Location root, Exclusions exclusions) {
    Storage storage = Storage.of(root);
    Walk walk = new Walk(storage, root, exclusions, new ArrayList<>());
    try {
      List<FileInfo> top = storage.list(root);
      if (top.isEmpty()) {
        Optional<FileInfo> itself = storage.lookUp(root);
        return itself.isEmpty() && Glob.isIn(root)
            ? globbed(new Glob(root), exclusions)
            : itself.map(found -> alone(found, exclusions));
      } else if (isDeltaTable(top)) {
        throw VarveException.usage(
            root + " is a Delta table, whose files are not snapshots", "give a folder of extracts");
      }
      walk.visit(top, List.of(root), false);
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + root + ": " + e, e);
    }
    return Optional.of(of(walk.found(), Set.of()));
  }

  private static Optional<FileListing> globbed(Glob glob, Exclusions exclusions)
      throws IOException {
    Location root = glob.folder();
    Walk walk = new Walk(Storage.of(root), root, exclusions, new ArrayList<>());
    List<FileInfo> matches =
        glob.matches(file -> !isHidden(file.name()) && !exclusions.exclude(file.location()));
    walk.visit(matches, List.of(root), false);
    return Storage.isFolder(root)
        ? Optional.of(of(walk.found(), matches.stream().map(FileInfo::location).collect(toSet())))
        : Optional.empty();
  }

  /** An archive beside a file of the same name is taken for its packed copy. */
  private static FileListing of(List<ListedFile> found, Set<Location> named) {
    List<ListedFile> all =
        found.stream().distinct().sorted(Comparator.comparing(ListedFile::path)).toList();
    Predicate<ListedFile> read =
        file ->
            FileKind.of(file.path()) != FileKind.OTHER
                && (FileKind.of(file.path()) != FileKind.PLAIN || named.contains(file.path()));
    Set<String> unpacked =
        all.stream()
            .filter(read)
            .filter(
                file ->
                    FileKind.of(file.path()) != FileKind.ARCHIVE
                        && FileKind.of(file.path()) != FileKind.JSON)
            .flatMap(
                file ->
                    Stream.of(stem(file), file.path().toString(), file.path().parent().toString()))
            .collect(toSet());
    return new FileListing(
        all.stream()
            .filter(read)
            .filter(
                file ->
                    FileKind.of(file.path()) != FileKind.ARCHIVE || !unpacked.contains(stem(file)))
            .toList(),
        all.stream().filter(read.negate()).toList());
  }

  private static String stem(ListedFile file) {
    return file.path().toString().replaceFirst("(?i)\\.\\w+(\\.gz)?$", "");
  }

  /** The listing of a file that was named itself, or of an empty folder. */
  private static FileListing alone(FileInfo file, Exclusions exclusions) {
    // A shell's *.xlsx also names the lock of each workbook that is open.
    boolean skipped = file.isFolder() || isLock(file.name()) || exclusions.exclude(file.location());
    return new FileListing(
        skipped
            ? List.of()
            : List.of(new ListedFile(file.location(), file.location(), Optional.of(file))),
        List.of());
  }

  static boolean isDeltaTable(List<FileInfo> folder) {
    return folder.stream().anyMatch(file -> file.name().equals("_delta_log") && file.isFolder());
  }

  /** Spark and Hadoop mark their own files with an underscore, but a column may start with one. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || isLock(name);
  }

  private static boolean isLock(String name) {
    return name.startsWith("~$");
  }

  private record Walk(
      Storage storage, Location root, Exclusions exclusions, List<ListedFile> found) {
    /**
     * @param above the folder, and those through which it was reached
     * @param linked whether one of those below the root is a link
     */
    void visit(List<FileInfo> folder, List<Location> above, boolean linked) throws IOException {
      for (FileInfo file : folder) {
        if (isHidden(file.name()) || exclusions.exclude(file.location())) {
          continue;
        } else if (!file.isFolder()) {
          found.add(new ListedFile(file.location(), root, Optional.of(file)));
          continue;
        }
        boolean throughLink = linked || file.isLink();
        if (!throughLink || !isLoop(file, above)) {
          List<FileInfo> inner = storage.list(file.location());
          if (!isDeltaTable(inner)) {
            visit(
                inner,
                Stream.concat(above.stream(), Stream.of(file.location())).toList(),
                throughLink);
          }
        }
      }
    }

    /** A link to a folder above it leads only to files that are listed anyway. */
    private boolean isLoop(FileInfo folder, List<Location> above) throws IOException {
      Location target = storage.canonical(folder.location());
      for (Location outer : above) {
        if (storage.canonical(outer).equals(target)) {
          return true;
        }
      }
      return false;
    }
  }
}
