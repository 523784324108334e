package io.varve.plan;

/** Functions of arrays, maps and structs. */
public enum NestedFunction implements Scalar {
  /** Of its elements, NULL included. */
  ARRAY,
  /** Of key, value, key, value. */
  MAP,
  /** Of the values of the result's fields. */
  STRUCT,
  /** Of a struct, or of each in an array, at the position from 0 that an INT literal gives. */
  FIELD,
  /** Of an array, counted from 0. Any other index is an error. */
  ITEM,
  /** Of a map, or NULL if it lacks the key. */
  LOOK_UP
}
