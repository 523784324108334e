package io.varve.engine;

import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnSpark.class)
class DifferencesOnSparkTest extends DifferencesTest {}
