/** A small immutable algebra over bags of rows, and over Z-sets as bags with a weight. No I/O. */
@NullMarked
package io.varve.plan;

import org.jspecify.annotations.NullMarked;
