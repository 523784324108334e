/** The public API. Start at {@link io.varve.Lake}. Packages below this one are internal. */
@NullMarked
package io.varve;

import org.jspecify.annotations.NullMarked;
