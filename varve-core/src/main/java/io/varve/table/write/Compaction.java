package io.varve.table.write;

import io.varve.plan.Expr;
import io.varve.table.format.DataFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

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

  /** Files that may be merged with each other. */
  record Group(List<Expr.Literal> partition, boolean cold) {}

  private record Tier(Group group, int level) {}

  private Compaction() {}

  /** Whether more than two thirds are masked: then a rewrite moves one row for two removed. */
  static boolean mostlyMasked(long maskedRows, long storedRows) {
    return maskedRows > 2 * (storedRows - maskedRows);
  }

  /** The files of every full tier. */
  static List<DataFile> choose(List<DataFile> files, Function<DataFile, Group> group) {
    Map<Tier, List<DataFile>> tiers = new LinkedHashMap<>();
    for (DataFile file : files) {
      if (file.bytes() < SMALL_BYTES) {
        Tier tier = new Tier(group.apply(file), level(file));
        tiers.computeIfAbsent(tier, t -> new ArrayList<>()).add(file);
      }
    }
    List<DataFile> chosen = new ArrayList<>();
    tiers.forEach(
        (tier, members) -> {
          if (members.size() >= (tier.group().cold() ? COLD_FILES_PER_TIER : HOT_FILES_PER_TIER)) {
            chosen.addAll(members);
          }
        });
    return chosen;
  }

  /** For OPTIMIZE: the masked files, and the small ones that have another to be merged with. */
  static List<DataFile> chooseAll(List<DataFile> files, Function<DataFile, Group> group) {
    return files.stream()
        .filter(file -> file.bytes() < SMALL_BYTES || file.vector().isPresent())
        .collect(Collectors.groupingBy(group, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(members -> members.size() > 1 || members.get(0).vector().isPresent())
        .flatMap(List::stream)
        .toList();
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
