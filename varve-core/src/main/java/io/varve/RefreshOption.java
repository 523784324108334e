package io.varve;

/** A way to refresh other than the usual one. */
public enum RefreshOption {
  /**
   * Rebuild, even if nothing changed. A history is rebuilt from its own ledger, and loses nothing.
   */
  FULL,
  /** Say what would be done, and write nothing. */
  DRY_RUN
}
