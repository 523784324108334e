/** Splits Spark SQL into tokens. */
@NullMarked
package io.varve.sql.lex;

import org.jspecify.annotations.NullMarked;
