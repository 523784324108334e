package io.varve;

/** What {@link Lake#write} does with a table that exists. Each makes one that does not. */
public enum WriteMode {
  /** It refuses. */
  CREATE,
  /** It adds the rows, matching columns by name. */
  APPEND,
  /** It replaces the rows and the columns. */
  REPLACE
}
