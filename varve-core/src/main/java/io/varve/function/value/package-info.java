/**
 * What the library functions compute, in plain Java. Data that a function refuses is an {@link
 * java.lang.IllegalArgumentException}.
 */
@NullMarked
package io.varve.function.value;

import org.jspecify.annotations.NullMarked;
