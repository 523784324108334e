package io.varve.plan;

/** The clock, and chance. */
public enum VolatileFunction implements Scalar {
  CURRENT_DATE,
  CURRENT_TIMESTAMP,
  RAND,
  UUID
}
