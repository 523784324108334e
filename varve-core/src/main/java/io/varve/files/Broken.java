package io.varve.files;

import io.varve.VarveException;

/** A record after which a file cannot be read on. */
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

  /** What to tell the user, given the file's empty tally. */
  VarveException refusal(BadRows bad) {
    bad.add(line, fault);
    return new VarveException(VarveException.Kind.DATA, bad.problems(), null);
  }
}
