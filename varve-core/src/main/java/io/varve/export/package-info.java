/** Writes results as files for the user. A value is written exactly or refused. */
@NullMarked
package io.varve.export;

import org.jspecify.annotations.NullMarked;
