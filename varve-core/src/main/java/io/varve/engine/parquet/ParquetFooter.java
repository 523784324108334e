package io.varve.engine.parquet;

import io.varve.Column;
import java.util.List;
import java.util.Map;

/**
 * A Parquet file's row count and columns.
 *
 * @param names of all columns, in order; one of Parquet's null type is listed only here
 * @param columns those that some type of Varve's holds without loss, under the file's own names
 * @param unsupported the others, by name, each with the engine's name for its type
 */
public record ParquetFooter(
    long rows, List<String> names, List<Column> columns, Map<String, String> unsupported) {}
