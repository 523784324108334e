/** Turns a table's files into plans. */
@NullMarked
package io.varve.table.scan;

import org.jspecify.annotations.NullMarked;
