package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Refresh;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryBenchmarkTest {
  @Test
  void varveAndThePeerAgreeOnASmallBook(@TempDir Path folder) throws Exception {
    HistoryBenchmark.Result result = HistoryBenchmark.run(folder, new LoanBook(4000), 4, 2);

    assertThat(result.refresh().strategy()).isEqualTo(Refresh.Strategy.INCREMENTAL);
    assertThat(result.refresh().rowsRemoved()).isBetween(80L, 140L);
    assertThat(result.versions()).isBetween(4250L, 4420L);
  }
}
