package io.varve.table.log;

import io.varve.VarveException;

/** The cause of a failure that says nothing about the table: another run was there first. */
public final class LostRace extends Exception {
  private static final long serialVersionUID = 1;

  private LostRace() {}

  public static VarveException failure(String fact) {
    return VarveException.retry(fact, new LostRace());
  }

  public static boolean caused(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause instanceof LostRace || (cause != null && caused(cause));
  }
}
