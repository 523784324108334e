package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  private final RuntimeException failure = new IllegalStateException("disk full");

  @Test
  void rowsArriveInOrderThoughTheirArrayIsReused() {
    List<Object> taken = new ArrayList<>();
    ReadAhead.feed(
        sink -> {
          Object[] values = new Object[1];
          for (int i = 0; i < 100_000; i++) {
            values[0] = i;
            sink.add(values);
          }
        },
        values -> taken.add(values[0]));
    assertThat(taken).isEqualTo(IntStream.range(0, 100_000).boxed().toList());
  }

  @Test
  void aFailureOfTheSourceIsTheCallers() {
    assertThatThrownBy(
            () ->
                ReadAhead.feed(
                    sink -> {
                      throw failure;
                    },
                    values -> {}))
        .isSameAs(failure);
  }

  @Test
  void aFailureOfTheSinkEndsTheSource() {
    AtomicBoolean ended = new AtomicBoolean();
    assertThatThrownBy(
            () ->
                ReadAhead.feed(
                    sink -> {
                      try {
                        while (true) {
                          sink.add(new Object[] {"row"});
                        }
                      } finally {
                        ended.set(true);
                      }
                    },
                    values -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(ended).isTrue();
  }
}
