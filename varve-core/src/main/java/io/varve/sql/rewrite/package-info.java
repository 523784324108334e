/**
 * Rewrites plans into equivalent ones: subqueries become joins, and filters move towards the
 * tables.
 */
@NullMarked
package io.varve.sql.rewrite;

import org.jspecify.annotations.NullMarked;
