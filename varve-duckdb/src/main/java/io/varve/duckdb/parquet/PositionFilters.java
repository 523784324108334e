package io.varve.duckdb.parquet;

import static java.util.stream.Collectors.joining;

import io.varve.plan.ScanFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the SQL for the condition that picks a scan's rows by their positions. Few positions are
 * joined as a table. Many are looked up in a bit string, which costs several times as much a row
 * and nothing a position.
 *
 * <p>The join is written with IN: DuckDB would move a condition that can fail below an explicit
 * one, and so evaluate it on deleted rows.
 */
public final class PositionFilters {
  /** A smaller scan is over before a table is made. */
  private static final long LEAST_JOINED_BYTES = 1 << 20;

  private static final long BYTES_PER_JOINED_POSITION = 400;

  /** So many positions take less time to parse than to load. */
  private static final int MOST_WRITTEN_OUT = 32;

  /** Keeps values in the session. */
  public interface Keeper {
    /** Returns the SQL that reads them. */
    String bytes(byte[] bytes);

    /** Returns the name of a table with one BIGINT column. */
    String numbers(LongStream numbers);
  }

  private final Keeper keeper;
  private final Map<Mask, String> strings = new HashMap<>();
  private final Map<List<RoaringBitmap>, String> tables = new HashMap<>();

  public PositionFilters(Keeper keeper) {
    this.keeper = keeper;
  }

  /** For files that are read together, and have so many bytes. */
  String toSql(List<ScanFile> files, long bytes) {
    long positions = files.stream().mapToLong(file -> file.positions().getLongCardinality()).sum();
    boolean joined =
        files.stream().map(ScanFile::only).distinct().count() == 1
            && positions > 0
            && (positions <= MOST_WRITTEN_OUT
                || (bytes >= LEAST_JOINED_BYTES && positions <= bytes / BYTES_PER_JOINED_POSITION));
    return span(files) + (joined ? joined(files, positions) : lookedUp(files));
  }

  /** A range of positions lets DuckDB pass over row groups. */
  private static String span(List<ScanFile> files) {
    RoaringBitmap positions = files.get(0).positions();
    return files.size() == 1 && files.get(0).only() && !positions.isEmpty()
        ? "file_row_number BETWEEN " + positions.first() + " AND " + positions.last() + " AND "
        : "";
  }

  private String joined(List<ScanFile> files, long count) {
    List<RoaringBitmap> all = files.stream().map(ScanFile::positions).toList();
    String numbers =
        count <= MOST_WRITTEN_OUT
            ? numbers(all).mapToObj(String::valueOf).collect(joining(", "))
            : "FROM " + tables.computeIfAbsent(all, unused -> keeper.numbers(numbers(all)));
    return (files.size() == 1 ? "" : "CAST(file_index AS BIGINT) * 4294967296 + ")
        + ("file_row_number" + (files.get(0).only() ? " IN" : " NOT IN") + " (" + numbers + ")");
  }

  private static LongStream numbers(List<RoaringBitmap> byFile) {
    return LongStream.range(0, byFile.size())
        .flatMap(
            file ->
                IntStream.of(byFile.get((int) file).toArray())
                    .mapToLong(row -> file << Integer.SIZE | row));
  }

  private String lookedUp(List<ScanFile> files) {
    List<Mask> masks = files.stream().map(file -> new Mask(file.positions(), file.only())).toList();
    return "get_bit(%s, CAST(least(file_row_number, %s) AS INT)) = 1"
        .formatted(
            ParquetScans.perFile(masks.stream().map(this::string).toList()),
            ParquetScans.perFile(masks.stream().map(mask -> String.valueOf(mask.end())).toList()));
  }

  private String string(Mask mask) {
    return strings.computeIfAbsent(mask, m -> "CAST(" + keeper.bytes(m.visible()) + " AS BIT)");
  }

  private record Mask(RoaringBitmap positions, boolean only) {
    /** The first position after the listed ones. Its bit stands for all later rows too. */
    int end() {
      return positions.isEmpty() ? 0 : positions.last() + 1;
    }

    /** A bit per position, the highest of each byte first, that is 1 if the row is read. */
    byte[] visible() {
      byte[] bits = new byte[end() / 8 + 1];
      Arrays.fill(bits, (byte) (only ? 0 : -1));
      positions.forEach((int row) -> bits[row / 8] ^= (byte) (0x80 >> (row % 8)));
      return bits;
    }
  }
}
