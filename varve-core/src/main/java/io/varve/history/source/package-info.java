/** Reads what is new in a history's source. */
@NullMarked
package io.varve.history.source;

import org.jspecify.annotations.NullMarked;
