/**
 * Turns a query's syntax tree into a plan: looks up its names, and types its expressions with the
 * function table.
 */
@NullMarked
package io.varve.sql.resolve;

import org.jspecify.annotations.NullMarked;
