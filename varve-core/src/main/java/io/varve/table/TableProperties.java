package io.varve.table;

/** The table properties that this package acts on. */
public final class TableProperties {
  public static final String DELETION_VECTORS = "delta.enableDeletionVectors";
  public static final String CHANGE_FEED = "delta.enableChangeDataFeed";
  static final String APPEND_ONLY = "delta.appendOnly";
  static final String CHECKPOINT_INTERVAL = "delta.checkpointInterval";
  static final String RETENTION = "delta.deletedFileRetentionDuration";
  static final String COMMIT_TIMES = "delta.enableInCommitTimestamps";

  static final String PROTECTED_BEFORE = "delta.requireCheckpointProtectionBeforeVersion";
  static final String FORMAT = "varve.format";
  static final String STATE = "varve.state";
  static final String VERSION = "varve.version";
  static final String FILES = "varve.files";

  static final String SORT_BY = "varve.sortBy";
  static final int CURRENT_FORMAT = 1;

  private TableProperties() {}

  /**
   * Whether a feature was dropped at this version, whose checkpoint hides it from later readers.
   */
  static boolean needsBarrier(Metadata metadata, long version) {
    return String.valueOf(version).equals(metadata.properties().get(PROTECTED_BEFORE));
  }

  /** The first version whose log may be cleaned up piecemeal. */
  static long protectedBefore(Metadata metadata) {
    String version = metadata.properties().getOrDefault(PROTECTED_BEFORE, "");
    return version.matches("\\d{1,18}") ? Long.parseLong(version) : 0;
  }

  static int checkpointInterval(Metadata metadata) {
    String interval = metadata.properties().getOrDefault(CHECKPOINT_INTERVAL, "");
    return interval.matches("[1-9]\\d{0,8}") ? Integer.parseInt(interval) : 10;
  }
}
