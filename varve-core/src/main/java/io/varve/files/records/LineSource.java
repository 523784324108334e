package io.varve.files.records;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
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

  /** The same without its last records. Empty ones do not count. */
  default LineSource withoutLast(int records) {
    if (records == 0) {
      return this;
    }
    Deque<Line> held = new ArrayDeque<>();
    return () -> {
      while (held.stream().filter(line -> !line.isEmpty()).count() <= records) {
        Line line = next();
        if (line == null) {
          return null;
        } else if (!line.isEmpty() || held.isEmpty() || !held.getLast().isEmpty()) {
          held.add(line);
        }
      }
      return held.poll();
    };
  }
}
