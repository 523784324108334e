package io.varve.files.records;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records, one after the other. */
public interface LineSource {
  /** The next record, or null at the end. */
  @Nullable Line next() throws IOException;

  /** The remaining records. A failure is an {@link UncheckedIOException}. */
  default Stream<Line> stream() {
    return Stream.iterate(nextUnchecked(), Objects::nonNull, previous -> nextUnchecked());
  }

  private @Nullable Line nextUnchecked() {
    try {
      return next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
