/** Decides whether new rows may enter a history. */
@NullMarked
package io.varve.history.validate;

import org.jspecify.annotations.NullMarked;
