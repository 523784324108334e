package io.varve.files;

import io.varve.VarveException;

/** Thrown at a record after which the rest of a file cannot be read. */
final class Broken extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final long line;
  private final transient Fault fault;

  Broken(long line, Fault fault) {
    super(fault.fact());
    this.line = line;
    this.fault = fault;
  }

  boolean is(Fault other) {
    return fault.equals(other);
  }

  /**
   * The error for the user. It takes an empty list of bad rows, which knows how to name a place.
   */
  VarveException refusal(BadRows bad) {
    bad.add(line, fault);
    return new VarveException(VarveException.Kind.DATA, bad.problems(), null);
  }
}
