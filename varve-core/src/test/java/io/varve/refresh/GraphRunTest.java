package io.varve.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.VarveException;
import io.varve.refresh.GraphRun.Work;
import io.varve.table.log.LostRace;
import org.junit.jupiter.api.Test;

class GraphRunTest {
  @Test
  void aLostRaceIsNoFailureOfTheTable() {
    VarveException lost = LostRace.failure("t changed first");
    assertThat(Work.REFRESH.marks(lost)).isFalse();
    assertThat(Work.REFRESH.marks(new VarveException(lost.kind(), lost.problems(), lost)))
        .isFalse();
    assertThat(Work.REFRESH.marks(VarveException.retry("another disk is full", null))).isTrue();
  }
}
