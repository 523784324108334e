package io.varve.engine;

import io.varve.Location;

/**
 * A deletion vector that an engine wrote, in a file that may hold others too.
 *
 * @param rows how many it masks
 */
public record WrittenVector(Location file, int offset, int bytes, long rows) {}
