/** What the steps of one run share, and what they commit. */
@NullMarked
package io.varve.history.run;

import org.jspecify.annotations.NullMarked;
