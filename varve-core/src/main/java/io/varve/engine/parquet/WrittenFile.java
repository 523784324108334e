package io.varve.engine.parquet;

import io.varve.Location;
import java.util.Map;

/** A Parquet file that an engine wrote, with the statistics of its top-level columns by name. */
public record WrittenFile(
    Location path, long bytes, long rows, Map<String, ColumnRange> statistics) {}
