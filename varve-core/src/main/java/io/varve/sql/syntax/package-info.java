/** The syntax tree: what a statement says, with the line and column of each part. */
@NullMarked
package io.varve.sql.syntax;

import org.jspecify.annotations.NullMarked;
