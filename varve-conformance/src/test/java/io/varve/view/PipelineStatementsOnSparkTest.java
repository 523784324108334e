package io.varve.view;

import io.varve.conformance.OnSpark;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("long")
@ExtendWith(OnSpark.class)
class PipelineStatementsOnSparkTest extends PipelineStatementsTest {}
