/**
 * Parses tokens into the syntax tree. Queries and DML go through Spark's generated parser, whose
 * types no other package uses. Varve's own statements have a small parser of their own.
 */
@NullMarked
package io.varve.sql.parse;

import org.jspecify.annotations.NullMarked;
