package io.varve.plan;

/**
 * A scalar function. Each family is an enum, so a dialect that misses a member does not compile.
 */
public sealed interface Scalar permits Operator {}
