package io.varve;

/**
 * What a vacuum freed in one table, or would.
 *
 * @param logFiles the expired entries and checkpoints, which {@code files} does not count
 */
public record Vacuumed(String name, long files, long logFiles, long bytes) {}
