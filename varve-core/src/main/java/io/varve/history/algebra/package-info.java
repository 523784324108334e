/** The Type 2 operators, as plans. */
@NullMarked
package io.varve.history.algebra;

import org.jspecify.annotations.NullMarked;
