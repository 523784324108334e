package io.varve.plan;

/** The proleptic Gregorian calendar. A time is a TIMESTAMP_NTZ. */
public enum TimeFunction implements Scalar {
  /** Of a DATE, as are those up to {@link #LAST_DAY}. */
  YEAR,
  QUARTER,
  MONTH,
  DAY,
  DAY_OF_YEAR,
  /** From 1 for Monday. */
  ISO_DAY,
  ISO_WEEK,
  ISO_YEAR,
  LAST_DAY,
  /** Of a time, as are those up to {@link #MICROS}. */
  HOUR,
  MINUTE,
  SECOND,
  /** The second and its fraction. */
  EXACT_SECOND,
  /** Since 1970, rounded down. */
  MILLIS,
  MICROS,
  /** The time so many microseconds after 1970 began. */
  OF_MICROS,
  MAKE_DATE,
  /** To a DATE. */
  ADD_DAYS,
  /** To a DATE or a time. A day that the month lacks becomes its last. */
  ADD_MONTHS,
  /** To a time. */
  ADD_MICROS,
  /** The first DATE less the second. */
  DATEDIFF,
  /** From the first time to the second. */
  WHOLE_MONTHS,
  MONTHS_BETWEEN,
  /** A DATE or a time, then a literal unit: year, quarter, month, week, day and so on. */
  TRUNCATE,
  /** A time, then a literal pattern. */
  FORMAT,
  /** Text, then a literal pattern. It gives the time in UTC. */
  PARSE,
  TRY_PARSE,
  /** A time, then a zone. */
  FROM_UTC,
  TO_UTC
}
