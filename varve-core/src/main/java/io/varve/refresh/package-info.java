/** Bringing the lake up to date, and reporting on it. */
@NullMarked
package io.varve.refresh;

import org.jspecify.annotations.NullMarked;
