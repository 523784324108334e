package io.varve.table.write;

import io.varve.storage.FileInfo;
import io.varve.table.log.LogListing;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file of a log that belongs to a version: an entry, a checkpoint, a checksum or compacted
 * entries, or Hadoop's checksum of one.
 *
 * @param kind what follows the version and its dot in the name
 */
public record LogFile(FileInfo file, long version, String kind) {
  private static final Pattern NAME = Pattern.compile("\\.?(\\d{20})\\.(.*)");

  /** The oldest first. */
  static List<LogFile> in(LogListing listing) {
    return listing.files().values().stream()
        .flatMap(LogFile::of)
        .sorted(Comparator.comparingLong(LogFile::version).thenComparing(LogFile::kind))
        .toList();
  }

  private static Stream<LogFile> of(FileInfo file) {
    Matcher name = NAME.matcher(file.name());
    return name.matches()
        ? Stream.of(new LogFile(file, Long.parseLong(name.group(1)), name.group(2)))
        : Stream.empty();
  }

  /** Whether it is the entry of a commit. */
  boolean isEntry() {
    return kind.equals("json");
  }
}
