package io.varve.sql.syntax;

/** One key of an ORDER BY. */
public record SortItem(Expression value, boolean descending, boolean nullsFirst) {}
