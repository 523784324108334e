package io.varve.engine;

import java.nio.file.Path;

/**
 * A deletion vector that an engine wrote, in a file that may hold others too.
 *
 * @param rows how many it masks
 */
public record WrittenVector(Path file, int offset, int bytes, long rows) {}
