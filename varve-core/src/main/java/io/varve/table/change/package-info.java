/** Finds the Z-set between two versions of a table. */
@NullMarked
package io.varve.table.change;

import org.jspecify.annotations.NullMarked;
