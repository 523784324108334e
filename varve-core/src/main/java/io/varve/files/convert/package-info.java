/** Converts cells to types, exactly or not at all. */
@NullMarked
package io.varve.files.convert;

import org.jspecify.annotations.NullMarked;
