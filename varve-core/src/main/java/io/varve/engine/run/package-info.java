/** Starts an engine when it is needed, and runs plans of any size on it. */
@NullMarked
package io.varve.engine.run;

import org.jspecify.annotations.NullMarked;
