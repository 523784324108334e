/** Reads and puts a table's own files. No other package uses Delta Kernel. */
@NullMarked
package io.varve.table.log;

import org.jspecify.annotations.NullMarked;
