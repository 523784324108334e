/** Writes plans as SQL. */
@NullMarked
package io.varve.engine.render;

import org.jspecify.annotations.NullMarked;
