/**
 * Z-sets: tables, inserts and deletes as one kind of object, on the JDK alone.
 *
 * <p>{@link io.varve.zset.ZSet} has the group and the relational operators, and {@link
 * io.varve.zset.IndexedZSet} groups and aggregates. {@link io.varve.zset.Integral} sums changes
 * into a table and {@link io.varve.zset.Derivative} takes them back out. The incremental form of an
 * operator is {@code D ∘ operator ∘ I}; the classes named {@code Incremental…} compute it at the
 * cost of what a change touches.
 */
@NullMarked
package io.varve.zset;

import org.jspecify.annotations.NullMarked;
