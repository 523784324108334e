package io.varve.table.format;

/** The table properties that this package acts on. */
public final class TableProperties {
  public static final String DELETION_VECTORS = "delta.enableDeletionVectors";
  public static final String CHANGE_FEED = "delta.enableChangeDataFeed";
  public static final String APPEND_ONLY = "delta.appendOnly";
  public static final String CHECKPOINT_INTERVAL = "delta.checkpointInterval";
  public static final String RETENTION = "delta.deletedFileRetentionDuration";
  public static final String COMMIT_TIMES = "delta.enableInCommitTimestamps";

  public static final String PROTECTED_BEFORE = "delta.requireCheckpointProtectionBeforeVersion";
  public static final String FORMAT = "varve.format";
  public static final String STATE = "varve.state";
  public static final String VERSION = "varve.version";
  public static final String FILES = "varve.files";

  public static final String SORT_BY = "varve.sortBy";
  public static final int CURRENT_FORMAT = 1;

  private TableProperties() {}

  /**
   * Whether a feature was dropped at this version, whose checkpoint hides it from later readers.
   */
  public static boolean needsBarrier(Metadata metadata, long version) {
    return String.valueOf(version).equals(metadata.properties().get(PROTECTED_BEFORE));
  }

  /** The first version whose log may be cleaned up piecemeal. */
  public static long protectedBefore(Metadata metadata) {
    String version = metadata.properties().getOrDefault(PROTECTED_BEFORE, "");
    return version.matches("\\d{1,18}") ? Long.parseLong(version) : 0;
  }

  public static int checkpointInterval(Metadata metadata) {
    String interval = metadata.properties().getOrDefault(CHECKPOINT_INTERVAL, "");
    return interval.matches("[1-9]\\d{0,8}") ? Integer.parseInt(interval) : 10;
  }
}
