package io.varve.view;

import io.varve.VarveException;
import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnSpark.class)
class DeepQueriesOnSparkTest extends DeepQueriesTest {
  @Override
  int length() {
    return 320;
  }

  @Test
  void whatATaskCouldNotUnpackIsRefused() {
    refused(
        "SELECT v" + " + k".repeat(700) + " FROM t",
        VarveException.Kind.USAGE,
        "too deep for Spark");
  }

  @Test
  @Tag("long")
  @Override
  void aViewOfALongChain() {
    super.aViewOfALongChain();
  }

  @Test
  @Tag("long")
  @Override
  void aChainThatReadsEachLinkTwice() {
    super.aChainThatReadsEachLinkTwice();
  }
}
