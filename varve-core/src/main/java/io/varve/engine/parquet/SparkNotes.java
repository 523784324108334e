package io.varve.engine.parquet;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;

/**
 * What the footer of a file that Spark wrote says of its calendar.
 *
 * @param hybrid the zone in which its dates and INT64 times follow the Julian and Gregorian hybrid
 *     calendar, if they do and if it may hold one that is old enough for that to matter
 * @param hybridInt96 the same for its INT96 times, which have no bounds to tell their age
 */
public record SparkNotes(Optional<ZoneId> hybrid, Optional<ZoneId> hybridInt96) {
  private static final String SPARK = "org.apache.spark.";

  /** The key that every such footer has. */
  public static final String VERSION = SPARK + "version";

  /** From this day on, the hybrid calendar agrees with today's. */
  public static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** From this time on, the zones of the JDK's old calendars agree with those of {@link ZoneId}. */
  public static final long FIRST_MODERN_MICROS =
      Instant.parse("1900-01-01T00:00:00Z").toEpochMilli() * 1000;

  /** Empty for another writer's file. It asks for the row groups only of a hybrid one. */
  public static Optional<SparkNotes> of(
      FileMetaData file, Supplier<List<BlockMetaData>> rowGroups) {
    Map<String, String> notes = file.getKeyValueMetaData();
    if (!notes.containsKey(VERSION)) {
      return Optional.empty();
    }
    return Optional.of(
        new SparkNotes(
            hybrid(notes, "3.0.0", "legacyDateTime")
                .filter(unused -> mayHoldOldTimes(rowGroups.get())),
            hybrid(notes, "3.1.0", "legacyINT96")));
  }

  /** Before 3.2 Spark did not note its zone, and it reads such a file in that of its JVM. */
  private static Optional<ZoneId> hybrid(
      Map<String, String> notes, String firstModern, String key) {
    String version = notes.get(VERSION);
    if (version == null
        || (version.compareTo(firstModern) >= 0 && !notes.containsKey(SPARK + key))) {
      return Optional.empty();
    }
    String zone = notes.get(SPARK + "timeZone");
    return Optional.of(zone == null ? ZoneId.systemDefault() : ZoneId.of(zone, ZoneId.SHORT_IDS));
  }

  /** A file that holds none is read as any other, so that filters still skip its row groups. */
  private static boolean mayHoldOldTimes(List<BlockMetaData> rowGroups) {
    return rowGroups.stream()
        .flatMap(group -> group.getColumns().stream())
        .anyMatch(SparkNotes::mayHoldOldTimes);
  }

  private static boolean mayHoldOldTimes(ColumnChunkMetaData chunk) {
    LogicalTypeAnnotation meaning = chunk.getPrimitiveType().getLogicalTypeAnnotation();
    long firstModern;
    if (meaning instanceof DateLogicalTypeAnnotation) {
      firstModern = FIRST_GREGORIAN_DAY;
    } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
      firstModern =
          FIRST_MODERN_MICROS
              / (time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? 1000 : 1);
    } else {
      return false;
    }
    Statistics<?> known = chunk.getStatistics();
    // The first Gregorian day also stands for the ten that the hybrid calendar lacks.
    return known.hasNonNullValue()
        ? ((Number) known.genericGetMin()).longValue() <= firstModern
        : known.getNumNulls() != chunk.getValueCount();
  }
}
