package io.varve.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The entries of a table's log, as files. */
record Log(Path folder, Storage storage) {
  private static final Pattern VERSIONED = Pattern.compile("\\d{20}\\.(json|checkpoint\\..*)");

  /** What became of an attempt to put an entry. */
  sealed interface Outcome {
    /**
     * @param trouble a failure that came after the entry had appeared
     */
    record Landed(Optional<IOException> trouble) implements Outcome {}

    record Lost() implements Outcome {}

    record Failed(IOException cause) implements Outcome {}

    record Unknown(IOException cause) implements Outcome {}
  }

  Path entry(long version) {
    return folder.resolve(String.format(Locale.ROOT, "%020d.json", version));
  }

  Path checkpoint(long version) {
    return folder.resolve(String.format(Locale.ROOT, "%020d.checkpoint.parquet", version));
  }

  boolean exists() {
    if (Files.exists(entry(0))) {
      return true;
    } else if (!Files.isDirectory(folder)) {
      return false;
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.anyMatch(file -> VERSIONED.matcher(file.getFileName().toString()).matches());
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + folder + ": " + e, e);
    }
  }

  /** An entry's actions, or empty if it has been cleaned up. */
  Optional<List<JsonNode>> actions(long version) {
    try {
      return Optional.of(
          Files.readAllLines(entry(version)).stream()
              .<JsonNode>flatMap(line -> Json.parse(line).stream())
              .toList());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + entry(version) + ": " + e, e);
    }
  }

  /**
   * Puts an entry if it is absent.
   *
   * @param content differs from that of any other attempt
   */
  Outcome put(long version, byte[] content) {
    try {
      storage.putIfAbsent(entry(version), content);
      return new Outcome.Landed(Optional.empty());
    } catch (IOException failure) {
      // Even "already exists" proves nothing: a network disk may have repeated our own request.
      try {
        return Arrays.equals(Files.readAllBytes(entry(version)), content)
            ? new Outcome.Landed(Optional.of(failure))
            : new Outcome.Lost();
      } catch (NoSuchFileException absent) {
        return new Outcome.Failed(failure);
      } catch (IOException unreadable) {
        failure.addSuppressed(unreadable);
        return new Outcome.Unknown(failure);
      }
    }
  }
}
