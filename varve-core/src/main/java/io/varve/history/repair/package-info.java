/** Changes a history's past on request. */
@NullMarked
package io.varve.history.repair;

import org.jspecify.annotations.NullMarked;
