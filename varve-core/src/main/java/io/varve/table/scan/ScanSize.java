package io.varve.table.scan;

import io.varve.table.format.DataFile;
import java.util.List;

/**
 * The size of a scan, according to the log.
 *
 * @param rows those not masked; estimated for files that have no statistics
 */
public record ScanSize(long files, long rows, long bytes) {
  /** For a guess, when no file has statistics to go by. */
  private static final double BYTES_PER_ROW = 16;

  public static ScanSize of(List<DataFile> files) {
    long countedRows = 0;
    long countedBytes = 0;
    for (DataFile file : files) {
      if (file.statistics().rows().isPresent()) {
        countedRows += file.statistics().rows().getAsLong();
        countedBytes += file.bytes();
      }
    }
    double width =
        countedRows > 0 && countedBytes > 0 ? (double) countedBytes / countedRows : BYTES_PER_ROW;
    long rows = 0;
    long bytes = 0;
    for (DataFile file : files) {
      long guess = Math.max(file.maskedRows() + 1, Math.round(file.bytes() / width));
      rows += file.statistics().rows().orElse(guess) - file.maskedRows();
      bytes += file.bytes();
    }
    return new ScanSize(files.size(), rows, bytes);
  }
}
