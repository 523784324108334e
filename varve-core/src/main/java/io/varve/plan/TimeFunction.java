package io.varve.plan;

/** The proleptic Gregorian calendar. A time is a TIMESTAMP_NTZ. */
public enum TimeFunction implements Scalar {
  /** To a DATE. */
  ADD_DAYS,
  /** To a DATE or a time. A day that the month lacks becomes its last. */
  ADD_MONTHS,
  /** To a time. */
  ADD_MICROS
}
