package io.varve.view;

import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnSpark.class)
class FailingExpressionsOnSparkTest extends FailingExpressionsTest {}
