/**
 * Queries to plans, in four steps. The tokens are transcribed into the SQL that Calcite parses. Its
 * syntax tree is bound to columns and typed by the function table. Subqueries become joins. Filters
 * and projections move towards the tables.
 *
 * <p>This is the only package that imports Calcite. Its validator and its algebra are not used:
 * their types, casts and folding are not Spark's.
 */
@NullMarked
package io.varve.sql.query;

import org.jspecify.annotations.NullMarked;
