/** Finds the files that a path stands for, and the time of each. */
@NullMarked
package io.varve.files.listing;

import org.jspecify.annotations.NullMarked;
