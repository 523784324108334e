package io.varve.files.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadAheadTest {
  private static Optional<Line> line(long number, String cell) {
    return Optional.of(new Line(number, new String[] {cell}));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 4000, 48_000, 100_001})
  void everyRecordComesOnceAndInOrder(long count) {
    AtomicLong asked = new AtomicLong();
    long[] numbers =
        ReadAhead.read(
            n -> asked.incrementAndGet() > count ? Optional.empty() : line(n, "x"),
            lines -> lines.mapToLong(Line::number).toArray());
    assertThat(numbers).isEqualTo(LongStream.rangeClosed(1, count).toArray());
    assertThat(asked).hasValue(count + 1);
  }

  @Test
  void aSourceThatFailsIsNeverTakenForAShorterOne() {
    RuntimeException failure = new IllegalStateException();
    AtomicLong asked = new AtomicLong();
    assertThatThrownBy(
            () ->
                ReadAhead.read(
                    n -> {
                      if (asked.incrementAndGet() == 8001) {
                        throw failure;
                      }
                      return line(n, "x");
                    },
                    Stream::toList))
        .isSameAs(failure);
    assertThat(asked).hasValue(8001);
  }

  @Test
  void fewLongRecordsAreReadAhead() {
    String cell = "x".repeat(1_000_000);
    AtomicLong asked = new AtomicLong();
    Line first =
        ReadAhead.read(
            n -> line(asked.incrementAndGet(), cell), lines -> lines.findFirst().orElseThrow());
    assertThat(first.number()).isEqualTo(1);
    assertThat(asked).hasValueLessThan(20);
  }
}
