/** The lake as a whole: which tables it has, and bringing them up to date. */
@NullMarked
package io.varve.refresh;

import org.jspecify.annotations.NullMarked;
