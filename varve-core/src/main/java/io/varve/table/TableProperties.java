package io.varve.table;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.util.IntervalParserUtils;
import io.varve.VarveException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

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

  static final int CURRENT_FORMAT = 1;

  private static final List<String> SWITCHES =
      List.of(DELETION_VECTORS, CHANGE_FEED, APPEND_ONLY, "delta.enableExpiredLogCleanup");

  /** Delta's other properties promise a feature, or tune a writer, that we do not have. */
  private static final List<String> SETTABLE =
      Stream.concat(
              SWITCHES.stream(),
              Stream.of(CHECKPOINT_INTERVAL, "delta.logRetentionDuration", RETENTION))
          .toList();

  private TableProperties() {}

  /** A property that someone wants to set, in the spelling that other tools look for. */
  static Map.Entry<String, String> checked(String key, String value) {
    String known = checked(key);
    if (!SETTABLE.contains(known)) {
      return Map.entry(key, value);
    }
    if (SWITCHES.contains(known)) {
      String truth = value.toLowerCase(Locale.ROOT);
      if (!truth.equals("true") && !truth.equals("false")) {
        throw invalid(known, value, "true or false");
      }
      return Map.entry(known, truth);
    }
    try {
      TableConfig.validateAndNormalizeDeltaProperties(Map.of(known, value));
      return Map.entry(known, value);
    } catch (RuntimeException e) {
      throw invalid(
          known,
          value,
          known.equals(CHECKPOINT_INTERVAL) ? "a whole number above 0" : "e.g. 'interval 30 days'");
    }
  }

  /** The key of a property that someone wants to set or remove. */
  static String checked(String key) {
    if (List.of(FORMAT, STATE, VERSION, FILES).contains(key)) {
      throw VarveException.usage("Varve keeps the property " + key + " itself", "leave it out");
    } else if (!key.toLowerCase(Locale.ROOT).startsWith("delta.")) {
      return key;
    }
    return SETTABLE.stream()
        .filter(key::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    "Varve does not support the property " + key,
                    "leave it out; it supports " + String.join(", ", SETTABLE)));
  }

  static Duration retention(Metadata metadata) {
    String interval = metadata.properties().getOrDefault(RETENTION, "interval 7 days");
    try {
      return Duration.ofMillis(IntervalParserUtils.safeParseIntervalAsMillis(interval));
    } catch (RuntimeException e) {
      throw invalid(RETENTION, interval, "e.g. 'interval 30 days'");
    }
  }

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

  private static VarveException invalid(String key, String value, String wanted) {
    return VarveException.usage(key + " cannot be '" + value + "'", "set it to " + wanted);
  }
}
