package io.varve.files.records;

import io.varve.Type;
import java.util.Optional;

/**
 * A file's column, after normalising, renaming and ignoring.
 *
 * @param type empty where the file does not say: for text cells, and for Parquet's null type
 */
public record Header(String name, Optional<Type> type) {}
