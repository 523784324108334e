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
  /**
   * The operand widened to the result's type, with the fields of structs found by name, or NULL.
   */
  WIDEN_BY_NAME,
  /** Of an array, counted from 0. Any other index is an error. */
  ITEM,
  /** Of a map, or NULL if it lacks the key. */
  LOOK_UP,
  /** As {@link #ITEM}, but NULL outside the array. */
  GET,
  /** Of an array, counted from 1, or from its end if negative. */
  ELEMENT_AT,
  TRY_ELEMENT_AT,
  /** Of an array or a map. */
  SIZE,
  ARRAY_CONTAINS,
  ARRAY_POSITION,
  /** Texts and a separator. NULL elements are left out. */
  ARRAY_JOIN,
  ARRAY_DISTINCT,
  ARRAY_COMPACT,
  /** An array, and what takes the place of its NULL elements. */
  ARRAY_FILL,
  ARRAY_REVERSE,
  SORT_ASCENDING,
  SORT_DESCENDING,
  FLATTEN,
  SLICE,
  /** Of integers: start, stop and, if it is given, step. Of DATEs: start and stop. */
  SEQUENCE,
  MAP_KEYS,
  MAP_VALUES,
  MAP_ENTRIES,
  MAP_FROM_ARRAYS
}
