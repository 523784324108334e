package io.varve.table;

/** How many rows a write added and removed. Rows that only moved between files are not counted. */
public record Applied(long rowsAdded, long rowsRemoved) {}
