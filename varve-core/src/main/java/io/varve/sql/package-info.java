/** Text to statements and plans. The only package that imports Calcite. */
@NullMarked
package io.varve.sql;

import org.jspecify.annotations.NullMarked;
