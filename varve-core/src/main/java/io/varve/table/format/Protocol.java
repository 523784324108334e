package io.varve.table.format;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a table demands of its readers and writers.
 *
 * @param readerFeatures those named in the log, and those that an older version number implies
 * @param writerFeatures likewise
 */
public record Protocol(
    int reader, int writer, Set<String> readerFeatures, Set<String> writerFeatures) {
  /** The version numbers from which features are listed by name. */
  static final int NAMING_READER = 3;

  static final int NAMING_WRITER = 7;

  static final String COLUMN_MAPPING = "columnMapping";
  public static final String DELETION_VECTORS = "deletionVectors";
  public static final String CHECKPOINT_PROTECTION = "checkpointProtection";

  /** What nearly every Delta tool can read and write. */
  static final Protocol PLAIN = of(1, 2, Set.of(), Set.of());

  public static Protocol of(int reader, int writer, Set<String> readers, Set<String> writers) {
    Set<String> allWriters = new TreeSet<>(writers);
    for (int version = 1; writer < NAMING_WRITER && version <= writer; version++) {
      allWriters.addAll(introducedBy(version));
    }
    return new Protocol(
        reader, writer, reader == 2 ? Set.of(COLUMN_MAPPING) : new TreeSet<>(readers), allWriters);
  }

  private static List<String> introducedBy(int writer) {
    return switch (writer) {
      case 2 -> List.of("appendOnly", "invariants");
      case 3 -> List.of("checkConstraints");
      case 4 -> List.of("changeDataFeed", "generatedColumns");
      case 5 -> List.of(COLUMN_MAPPING);
      case 6 -> List.of("identityColumns");
      default -> List.of();
    };
  }

  public Protocol withWriterFeature(String feature) {
    return writerFeatures.contains(feature)
        ? this
        : new Protocol(reader, NAMING_WRITER, readerFeatures, with(writerFeatures, feature));
  }

  /** Readers need version 2 for it, unless they need features by name already. */
  Protocol withColumnMapping() {
    return reader == NAMING_READER
        ? withReaderFeature(COLUMN_MAPPING)
        : of(2, Math.max(writer, 5), Set.of(), with(writerFeatures, COLUMN_MAPPING));
  }

  /** A feature that readers, too, must know. */
  Protocol withReaderFeature(String feature) {
    return new Protocol(
        NAMING_READER, NAMING_WRITER, with(readerFeatures, feature), with(writerFeatures, feature));
  }

  /**
   * Without a feature that readers, too, must know. They need no later version than what is left.
   */
  public Protocol withoutReaderFeature(String feature) {
    Set<String> readers = without(readerFeatures, feature);
    int version =
        readers.isEmpty() ? 1 : readers.equals(Set.of(COLUMN_MAPPING)) ? 2 : NAMING_READER;
    return new Protocol(version, NAMING_WRITER, readers, without(writerFeatures, feature));
  }

  /**
   * Column mapping must be named for both readers and writers, or for neither. Writer versions 5
   * and 6 imply it even beside reader version 1, where a table does not have it.
   */
  Protocol withColumnMappingAgreed(boolean used) {
    if (writer < NAMING_WRITER
        || readerFeatures.contains(COLUMN_MAPPING) == writerFeatures.contains(COLUMN_MAPPING)) {
      return this;
    }
    return used ? withReaderFeature(COLUMN_MAPPING) : withoutReaderFeature(COLUMN_MAPPING);
  }

  private static Set<String> without(Set<String> features, String feature) {
    Set<String> rest = new TreeSet<>(features);
    rest.remove(feature);
    return rest;
  }

  private static Set<String> with(Set<String> features, String feature) {
    Set<String> all = new TreeSet<>(features);
    all.add(feature);
    return all;
  }
}
