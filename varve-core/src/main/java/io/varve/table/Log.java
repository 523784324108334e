package io.varve.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.storage.UnansweredException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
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

  Path lastCheckpoint() {
    return folder.resolve("_last_checkpoint");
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
              .filter(line -> !line.isBlank())
              .<JsonNode>map(line -> Json.parse(line).orElseThrow(() -> damaged(version)))
              .toList());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (CharacterCodingException e) {
      throw damaged(version);
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + entry(version) + ": " + e, e);
    }
  }

  private VarveException damaged(long version) {
    return VarveException.data(
        entry(version) + " has a line that is not JSON", "restore it from a backup");
  }

  /** When an entry with these actions was committed. A copied file has the time of the copy. */
  Instant time(long version, List<JsonNode> actions) throws IOException {
    Optional<Instant> stated = CommitFacts.of(actions).time();
    return stated.isPresent()
        ? stated.get()
        : Files.getLastModifiedTime(entry(version)).toInstant();
  }

  /** The first and the last version that can be read. */
  record Versions(long first, long last) {}

  /** After a clean-up they start at a checkpoint. It lists the whole folder. */
  Optional<Versions> versions() {
    LongSummaryStatistics all = new LongSummaryStatistics();
    LongSummaryStatistics entries = new LongSummaryStatistics();
    NavigableSet<Long> starts = new TreeSet<>();
    try {
      for (Path file : Storage.list(folder)) {
        String name = file.getFileName().toString();
        if (VERSIONED.matcher(name).matches()) {
          long version = Long.parseLong(name.substring(0, name.indexOf('.')));
          all.accept(version);
          if (version == 0 || name.contains(".checkpoint.")) {
            starts.add(version);
          }
          if (file.equals(entry(version))) {
            entries.accept(version);
          }
        }
      }
    } catch (IOException e) {
      throw VarveException.retry("cannot list " + folder + ": " + e, e);
    }
    // A clean-up deletes entries before their checkpoints, which are of no use without them.
    return Optional.ofNullable(starts.ceiling(entries.getCount() == 0 ? 0 : entries.getMin()))
        .map(first -> new Versions(first, all.getMax()));
  }

  boolean reaches(long version) {
    return versions().filter(all -> all.first() <= version && version <= all.last()).isPresent();
  }

  /**
   * Puts an entry if it is absent.
   *
   * @param content differs from that of any other attempt
   */
  Outcome put(long version, byte[] content, Storage.Guard guard) {
    try {
      storage.putIfAbsent(entry(version), content, guard);
      return new Outcome.Landed(Optional.empty());
    } catch (IOException failure) {
      // Even "already exists" proves nothing: a network disk may have repeated our own request.
      try {
        return Arrays.equals(Files.readAllBytes(entry(version)), content)
            ? new Outcome.Landed(Optional.of(failure))
            : new Outcome.Lost();
      } catch (NoSuchFileException absent) {
        return failure instanceof UnansweredException
            ? new Outcome.Unknown(failure)
            : new Outcome.Failed(failure);
      } catch (IOException unreadable) {
        failure.addSuppressed(unreadable);
        return new Outcome.Unknown(failure);
      }
    }
  }
}
