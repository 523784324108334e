package io.varve.table.write;

/** How many rows a write added and removed. Rows that only moved between files are not counted. */
public record RowCounts(long rowsAdded, long rowsRemoved) {}
