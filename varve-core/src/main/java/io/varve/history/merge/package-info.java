/** Merges new observations into an edit of a history's rows. */
@NullMarked
package io.varve.history.merge;

import org.jspecify.annotations.NullMarked;
