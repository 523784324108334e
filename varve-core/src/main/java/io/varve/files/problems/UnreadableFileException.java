package io.varve.files.problems;

import io.varve.VarveException;

/** Thrown at a record after which the rest of a file cannot be read. */
public final class UnreadableFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final long line;
  private final transient Fault fault;

  public UnreadableFileException(long line, Fault fault) {
    super(fault.fact());
    this.line = line;
    this.fault = fault;
  }

  public boolean is(Fault other) {
    return fault.equals(other);
  }

  /**
   * The error for the user. It takes an empty list of bad rows, which knows how to name a place.
   */
  public VarveException refusal(BadRows bad) {
    bad.add(line, fault);
    return new VarveException(VarveException.Kind.DATA, bad.problems(), null);
  }
}
