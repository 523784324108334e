/** Reads a history without writing to it. */
@NullMarked
package io.varve.history.inspect;

import org.jspecify.annotations.NullMarked;
