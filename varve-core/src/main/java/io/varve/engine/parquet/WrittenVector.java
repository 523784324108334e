package io.varve.engine.parquet;

import io.varve.Location;
import java.util.Optional;

/**
 * A deletion vector that an engine wrote, in a file that may hold others too.
 *
 * @param rows how many it masks
 * @param pending the file's content, if the engine has left it to the caller to put. A vector that
 *     only tells which rows to rewrite then never reaches storage
 */
public record WrittenVector(
    Location file, int offset, int bytes, long rows, Optional<VectorFile> pending) {}
