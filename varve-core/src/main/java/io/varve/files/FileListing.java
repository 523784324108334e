package io.varve.files;

import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The files that a path stands for, sorted.
 *
 * @param files those that Varve reads
 * @param others those of other kinds
 */
public record FileListing(List<ListedFile> files, List<ListedFile> others) {
  /**
   * A file itself, or the files in and below a folder. Links are followed. Hidden, temporary and
   * excluded files, and Delta tables, are passed over.
   */
  public static FileListing under(Path fileOrFolder, Exclusions exclusions) {
    if (!Files.exists(fileOrFolder)) {
      throw VarveException.usage("there is no file or folder " + fileOrFolder, "check the path");
    } else if (!Files.isDirectory(fileOrFolder)) {
      // A shell's *.xlsx also names the lock of each workbook that is open.
      boolean passed = isLock(fileOrFolder) || exclusions.exclude(fileOrFolder);
      return new FileListing(
          passed ? List.of() : List.of(new ListedFile(fileOrFolder, fileOrFolder)), List.of());
    } else if (isDeltaTable(fileOrFolder)) {
      throw VarveException.usage(
          fileOrFolder + " is a Delta table, whose files are not snapshots",
          "give a folder of extracts");
    }
    Walk walk = new Walk(fileOrFolder, exclusions);
    try {
      Files.walkFileTree(
          fileOrFolder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + fileOrFolder + ": " + e, e);
    }
    List<ListedFile> all =
        walk.files.stream().sorted().map(file -> new ListedFile(file, fileOrFolder)).toList();
    Predicate<ListedFile> other = file -> FileKind.of(file.path()) == FileKind.OTHER;
    return new FileListing(
        all.stream().filter(other.negate()).toList(), all.stream().filter(other).toList());
  }

  private static boolean isDeltaTable(Path folder) {
    return Files.isDirectory(folder.resolve("_delta_log"));
  }

  /** Spark and Hadoop mark their own files with an underscore, but a column may start with one. */
  private static boolean isHidden(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || isLock(path);
  }

  private static boolean isLock(Path path) {
    return String.valueOf(path.getFileName()).startsWith("~$");
  }

  private static final class Walk extends SimpleFileVisitor<Path> {
    private final Path root;
    private final Exclusions exclusions;
    private final List<Path> files = new ArrayList<>();

    Walk(Path root, Exclusions exclusions) {
      this.root = root;
      this.exclusions = exclusions;
    }

    private boolean isPassedOver(Path path) {
      return !path.equals(root) && (isHidden(path) || exclusions.exclude(path));
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return isPassedOver(folder) || isDeltaTable(folder)
          ? FileVisitResult.SKIP_SUBTREE
          : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (!isPassedOver(file)) {
        files.add(file);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
      // A link to a folder above it leads only to files that are listed anyway.
      if (failure instanceof FileSystemLoopException || isPassedOver(path)) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }
  }
}
