package io.varve.plan;

/**
 * A function that the function table implements in Java. Spark has one of the same name, unless it
 * is {@link #isOwn}, and any other engine calls the implementation.
 */
public record LibraryFunction(String name) implements Scalar {
  public static final String OWN = "varve_";

  /** Whether it is a helper of Varve's. Its operands and its result are all STRING. */
  public boolean isOwn() {
    return name.startsWith(OWN);
  }
}
