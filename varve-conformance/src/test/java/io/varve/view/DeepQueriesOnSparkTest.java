package io.varve.view;

import io.varve.VarveException;
import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("long")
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
}
