/** Reads separated text and JSON Lines. */
@NullMarked
package io.varve.files.text;

import org.jspecify.annotations.NullMarked;
