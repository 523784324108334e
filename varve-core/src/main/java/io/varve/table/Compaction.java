package io.varve.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Chooses files to write anew as part of a change.
 *
 * <p>Small files fall into tiers by their rows, each tier eight times the last, and a full tier is
 * merged into one file of a higher one. So a row moves once per tier, and the number of small files
 * grows with the logarithm of their rows, not with the number of changes.
 */
final class Compaction {
  private static final long SMALL_BYTES = 32L << 20;
  private static final long LOWEST_TIER_ROWS = 1024;
  private static final int TIER_RATIO = 8;
  private static final int HOT_FILES_PER_TIER = 8;

  /** A change never reads cold files, so having many of them costs little. */
  private static final int COLD_FILES_PER_TIER = 32;

  private record Tier(boolean cold, int level) {}

  private Compaction() {}

  /** Whether more than two thirds are masked: then a rewrite moves one row for two removed. */
  static boolean mostlyMasked(long maskedRows, long storedRows) {
    return maskedRows > 2 * (storedRows - maskedRows);
  }

  /** The files of every full tier. */
  static List<DataFile> choose(List<DataFile> files, Predicate<DataFile> isCold) {
    Map<Tier, List<DataFile>> tiers = new LinkedHashMap<>();
    for (DataFile file : files) {
      if (file.bytes() < SMALL_BYTES) {
        Tier tier = new Tier(isCold.test(file), level(file));
        tiers.computeIfAbsent(tier, t -> new ArrayList<>()).add(file);
      }
    }
    List<DataFile> chosen = new ArrayList<>();
    tiers.forEach(
        (tier, members) -> {
          if (members.size() >= (tier.cold() ? COLD_FILES_PER_TIER : HOT_FILES_PER_TIER)) {
            chosen.addAll(members);
          }
        });
    return chosen;
  }

  private static int level(DataFile file) {
    long rows = file.statistics().rows().orElse(0) - file.maskedRows();
    int level = 0;
    for (long size = rows / LOWEST_TIER_ROWS; size > 0; size /= TIER_RATIO) {
      level++;
    }
    return level;
  }
}
