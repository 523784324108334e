/** What a history stores beside its rows. */
@NullMarked
package io.varve.history.state;

import org.jspecify.annotations.NullMarked;
