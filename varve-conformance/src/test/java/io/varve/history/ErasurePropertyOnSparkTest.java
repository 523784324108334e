package io.varve.history;

import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnSpark.class)
class ErasurePropertyOnSparkTest extends ErasurePropertyTest {}
