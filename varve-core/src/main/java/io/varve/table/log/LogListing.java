package io.varve.table.log;

import io.varve.storage.FileInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The files of a log at one moment.
 *
 * @param files by their names, whose order is that of their versions
 */
public record LogListing(NavigableMap<String, FileInfo> files) {
  static final String LAST_CHECKPOINT = "_last_checkpoint";
  private static final int DIGITS = 20;
  private static final Pattern VERSIONED = Pattern.compile("0\\d{19}\\.(json|checkpoint\\..*)");

  /** The first and the last version that can be read. */
  public record Versions(long first, long last) {}

  static LogListing of(List<FileInfo> files) {
    NavigableMap<String, FileInfo> byName = new TreeMap<>();
    files.forEach(file -> byName.put(file.name(), file));
    return new LogListing(byName);
  }

  static String entryName(long version) {
    return String.format(Locale.ROOT, "%020d.json", version);
  }

  static String checkpointName(long version) {
    return String.format(Locale.ROOT, "%020d.checkpoint.parquet", version);
  }

  private static long version(String name) {
    return Long.parseLong(name.substring(0, DIGITS));
  }

  Optional<FileInfo> entry(long version) {
    return Optional.ofNullable(files.get(entryName(version)));
  }

  /** The highest version that has an entry or a checkpoint. No file need be readable for that. */
  Optional<Long> newest() {
    return files.descendingKeySet().stream()
        .filter(VERSIONED.asMatchPredicate())
        .findFirst()
        .map(LogListing::version);
  }

  /** After a clean-up they start at a checkpoint. */
  public Optional<Versions> versions() {
    List<String> names = files.keySet().stream().filter(VERSIONED.asMatchPredicate()).toList();
    // A clean-up deletes entries before their checkpoints, which are of no use without them.
    long firstEntry =
        names.stream()
            .filter(name -> !name.contains(".checkpoint."))
            .findFirst()
            .map(LogListing::version)
            .orElse(0L);
    return names.stream()
        .filter(name -> version(name) == 0 || name.contains(".checkpoint."))
        .map(LogListing::version)
        .filter(start -> start >= firstEntry)
        .findFirst()
        .map(first -> new Versions(first, newest().orElseThrow()));
  }

  public boolean reaches(long version) {
    return versions().filter(all -> all.first() <= version && version <= all.last()).isPresent();
  }

  /**
   * Just the files from a version's nearest checkpoint on. {@code _last_checkpoint} is left out,
   * since the listing says as much.
   */
  LogListing neededFor(OptionalLong version) {

    Optional<String> start =
        files
            .headMap(entryName(version.orElse(newest().orElse(0L))), true)
            .descendingMap()
            .entrySet()
            .stream()
            .filter(file -> file.getKey().endsWith(".checkpoint.parquet"))
            .filter(
                file -> VERSIONED.matcher(file.getKey()).matches() && file.getValue().bytes() > 0)
            .map(Map.Entry::getKey)
            .findFirst();
    return start.isEmpty()
        ? this
        : new LogListing(new TreeMap<>(files.subMap(start.get().substring(0, DIGITS), "1")));
  }

  /**
   * The first of the entries that a version is made of: that of its nearest checkpoint, else entry
   * 0. It is empty if one of them is missing.
   */
  OptionalLong firstEntryFor(long version) {
    for (long first = version; entry(first).isPresent(); first--) {
      if (first == 0 || files.containsKey(checkpointName(first))) {
        return OptionalLong.of(first);
      }
    }
    return OptionalLong.empty();
  }

  /** The sizes of a version's entries from {@link #firstEntryFor} on, and of their checkpoint. */
  List<Long> sizesFor(long version) {
    long first = firstEntryFor(version).orElse(version);
    return files.subMap(checkpointName(first), true, entryName(version), true).values().stream()
        .map(FileInfo::bytes)
        .toList();
  }
}
