/** The Delta protocol as values, with no input or output. */
@NullMarked
package io.varve.table.format;

import org.jspecify.annotations.NullMarked;
