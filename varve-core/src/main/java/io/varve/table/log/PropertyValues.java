package io.varve.table.log;

import static io.varve.table.format.TableProperties.APPEND_ONLY;
import static io.varve.table.format.TableProperties.CHANGE_FEED;
import static io.varve.table.format.TableProperties.CHECKPOINT_INTERVAL;
import static io.varve.table.format.TableProperties.DELETION_VECTORS;
import static io.varve.table.format.TableProperties.FILES;
import static io.varve.table.format.TableProperties.FORMAT;
import static io.varve.table.format.TableProperties.RETENTION;
import static io.varve.table.format.TableProperties.SORT_BY;
import static io.varve.table.format.TableProperties.STATE;
import static io.varve.table.format.TableProperties.VERSION;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.util.IntervalParserUtils;
import io.varve.VarveException;
import io.varve.table.format.Metadata;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks and parses the values of table properties, by Kernel's rules for Delta's own. */
public final class PropertyValues {
  private static final String LOG_CLEANUP = "delta.enableExpiredLogCleanup";
  private static final String LOG_RETENTION = "delta.logRetentionDuration";
  private static final List<String> SWITCHES =
      List.of(DELETION_VECTORS, CHANGE_FEED, APPEND_ONLY, LOG_CLEANUP);

  /** These only tune other writers, and are stored for them. */
  private static final List<String> HINTS =
      List.of(
          "delta.autoOptimize.optimizeWrite",
          "delta.autoOptimize.autoCompact",
          "delta.targetFileSize",
          "delta.tuneFileSizesForRewrites",
          "delta.parquet.vorder.enabled");

  /** Delta's other properties promise a feature, or tune a writer, that we do not have. */
  private static final List<String> SETTABLE =
      Stream.concat(SWITCHES.stream(), Stream.of(CHECKPOINT_INTERVAL, LOG_RETENTION, RETENTION))
          .toList();

  private PropertyValues() {}

  /** A property that someone wants to set, in the spelling that other tools look for. */
  public static Map.Entry<String, String> checked(String key, String value) {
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
  public static String checked(String key) {
    if (List.of(FORMAT, STATE, VERSION, FILES, SORT_BY).contains(key)) {
      throw VarveException.usage("Varve keeps the property " + key + " itself", "leave it out");
    } else if (!key.toLowerCase(Locale.ROOT).startsWith("delta.")) {
      return key;
    }
    return Stream.concat(SETTABLE.stream(), HINTS.stream())
        .filter(key::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    "Varve does not support the property " + key,
                    "leave it out; it supports " + String.join(", ", SETTABLE)));
  }

  public static Duration retention(Metadata metadata) {
    return interval(metadata, RETENTION, "interval 7 days");
  }

  /** Empty if the log is kept for good. */
  public static Optional<Duration> logRetention(Metadata metadata) {
    return "false".equalsIgnoreCase(metadata.properties().get(LOG_CLEANUP))
        ? Optional.empty()
        : Optional.of(interval(metadata, LOG_RETENTION, "interval 30 days"));
  }

  private static Duration interval(Metadata metadata, String key, String otherwise) {
    String interval = metadata.properties().getOrDefault(key, otherwise);
    try {
      return Duration.ofMillis(IntervalParserUtils.safeParseIntervalAsMillis(interval));
    } catch (RuntimeException e) {
      throw invalid(key, interval, "e.g. 'interval 30 days'");
    }
  }

  private static VarveException invalid(String key, String value, String wanted) {
    return VarveException.usage(key + " cannot be '" + value + "'", "set it to " + wanted);
  }
}
