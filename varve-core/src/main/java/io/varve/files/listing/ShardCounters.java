package io.varve.files.listing;

import io.varve.Time;
import io.varve.files.options.PathPattern;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether the digits after a date are a time of day, or number the files of one snapshot. One
 * name seldom shows which, so the other names of its day are looked at.
 */
final class ShardCounters {
  /** BigQuery's shards have twelve digits; as a time, these would all be midnight. */
  private static final Pattern LONG_COUNTER = Pattern.compile("0{6}\\d{6}");

  /** Redshift numbers its slices, and may write no file for an empty one. */
  private static final long WIDEST_GAP = 4;

  /**
   * Digits after a date.
   *
   * @param day the reading that ignores them
   * @param epochPattern the pattern that reads them as a count from 1970
   */
  record Counter(TimeReading day, String digits, boolean beforePart, String epochPattern) {
    long value() {
      return Long.parseLong(digits);
    }

    Series series() {
      return new Series(day.day(), digits.length(), beforePart);
    }
  }

  record Series(LocalDate day, int width, boolean beforePart) {}

  private final Map<Series, NavigableSet<Long>> values = new HashMap<>();
  private final Map<Series, Long> lastShards = new HashMap<>();

  ShardCounters(Stream<Counter> all) {
    all.forEach(
        each -> values.computeIfAbsent(each.series(), unused -> new TreeSet<>()).add(each.value()));
  }

  /**
   * The readings that a name has, given its neighbours.
   *
   * @param clock the reading of its digits as a time of day, if they are one
   */
  List<TimeReading> readings(Counter counter, Optional<TimeReading> clock) {
    List<TimeReading> asClock = clock.stream().toList();
    List<TimeReading> both = Stream.concat(Stream.of(counter.day()), clock.stream()).toList();
    Optional<Instant> epoch =
        PathPattern.epoch(counter.digits()).filter(instant -> isNear(instant, counter.day().day()));
    if (LONG_COUNTER.matcher(counter.digits()).matches()) {
      return List.of(counter.day());
    } else if (epoch.isPresent()) {
      return List.of(
          counter.day(),
          new TimeReading(
              Time.of(epoch.get()),
              TimeReading.Unit.INSTANT,
              counter.day().day(),
              counter.epochPattern()));
    }
    NavigableSet<Long> seen = values.getOrDefault(counter.series(), new TreeSet<>());
    if (!counter.beforePart()) {
      boolean counts = seen.contains(1L) && (seen.contains(0L) || seen.contains(2L));
      return counts && clock.isPresent() ? both : asClock;
    }
    long last = lastShards.computeIfAbsent(counter.series(), unused -> lastShard(seen));
    if (counter.value() <= last) {
      return List.of(counter.day());
    }
    // Schedules run at round minutes.
    boolean doubtful = last > 0 || (counter.value() < 100 && counter.value() % 5 != 0);
    return doubtful && clock.isPresent() ? both : asClock;
  }

  private static boolean isNear(Instant instant, LocalDate day) {
    return Math.abs(Time.of(instant).date().toEpochDay() - day.toEpochDay()) <= 1;
  }

  private static long lastShard(NavigableSet<Long> seen) {
    long last = 0;
    for (long value : seen) {
      if (value - last > WIDEST_GAP) {
        break;
      }
      last = value;
    }
    return last;
  }
}
