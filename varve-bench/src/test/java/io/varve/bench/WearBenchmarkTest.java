package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class WearBenchmarkTest {
  @Test
  void filesDoNotPileUp(@TempDir Path folder) {
    List<WearBenchmark.Wear> wear = WearBenchmark.run(folder, 50);
    assertThat(wear.get(1).files()).isPositive().isLessThan(wear.get(0).files() * 1.3);
  }
}
