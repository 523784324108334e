/** Makes the next version of a table. */
@NullMarked
package io.varve.table.write;

import org.jspecify.annotations.NullMarked;
