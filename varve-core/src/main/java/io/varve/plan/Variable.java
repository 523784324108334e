package io.varve.plan;

/**
 * A variable of an enclosing {@link Iteration}, as a call without operands.
 *
 * @param number negative while the iteration's body is being built
 */
public record Variable(long number) implements Scalar {
  @Override
  public String name() {
    return "x" + number;
  }
}
