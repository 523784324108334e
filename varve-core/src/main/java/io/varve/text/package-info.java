/** Pieces of messages. */
@NullMarked
package io.varve.text;

import org.jspecify.annotations.NullMarked;
