package io.varve.files.text;

import io.varve.Location;
import io.varve.files.listing.FileKind;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * Looks at the end of a text file. One that was cut short nearly always lacks its last line end.
 */
public final class FinalLineEnd {
  /** Enough for a character of UTF-32, and the mark that DOS put after it. */
  private static final int TAIL = 8;

  private FinalLineEnd() {}

  /** Empty if it is not text, or cannot be read, which reading its rows will report. */
  public static Optional<Boolean> of(Location file, long size) {
    // A parser finds out if JSON or an archive was cut short.
    if (!FileKind.of(file).isText()
        || FileKind.of(file) == FileKind.JSON
        || FileKind.of(file) == FileKind.ARCHIVE) {
      return Optional.empty();
    }
    try (InputStream bytes =
        FileKind.isGzipped(file)
            ? TextSource.bytes(file)
            : Storage.of(file).read(file, Math.max(0, size - TAIL), TAIL)) {
      byte[] buffer = new byte[1 << 13];
      int last = 0;
      for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
        for (int i = Math.max(0, count - TAIL); i < count; i++) {
          last = buffer[i] == 0 || buffer[i] == 0x1a ? last : buffer[i];
        }
      }
      return Optional.of(last == '\n' || last == '\r');
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
