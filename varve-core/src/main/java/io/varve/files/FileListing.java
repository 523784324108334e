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

/** Finds the files that a path stands for. */
public final class FileListing {
  private FileListing() {}

  /**
   * A file itself, or the snapshot files in and below a folder, sorted. Links are followed. Other
   * kinds of file, hidden and temporary ones, and Delta tables are passed over.
   */
  public static List<Path> under(Path fileOrFolder) {
    if (!Files.exists(fileOrFolder)) {
      throw VarveException.usage("there is no file or folder " + fileOrFolder, "check the path");
    } else if (!Files.isDirectory(fileOrFolder)) {
      // A shell's *.xlsx also names the lock of each workbook that is open.
      return isLock(fileOrFolder) ? List.of() : List.of(fileOrFolder);
    } else if (isDeltaTable(fileOrFolder)) {
      throw VarveException.usage(
          fileOrFolder + " is a Delta table, whose files are not snapshots",
          "give a folder of extracts");
    }
    Walk walk = new Walk(fileOrFolder);
    try {
      Files.walkFileTree(
          fileOrFolder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + fileOrFolder + ": " + e, e);
    }
    return walk.files.stream().sorted().toList();
  }

  private static boolean isDeltaTable(Path folder) {
    return Files.isDirectory(folder.resolve("_delta_log"));
  }

  /** Spark and Hadoop mark their own files with an underscore. */
  private static boolean isHidden(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || name.startsWith("_") || isLock(path);
  }

  private static boolean isLock(Path path) {
    return String.valueOf(path.getFileName()).startsWith("~$");
  }

  private static final class Walk extends SimpleFileVisitor<Path> {
    private final Path root;
    private final List<Path> files = new ArrayList<>();

    Walk(Path root) {
      this.root = root;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return !folder.equals(root) && (isHidden(folder) || isDeltaTable(folder))
          ? FileVisitResult.SKIP_SUBTREE
          : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (!isHidden(file) && FileKind.of(file) != FileKind.OTHER) {
        files.add(file);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
      // A link to a folder above it leads only to files that are listed anyway.
      if (failure instanceof FileSystemLoopException || (!path.equals(root) && isHidden(path))) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }
  }
}
