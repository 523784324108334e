/** Runs statements: each builds a plan, and each that writes makes one commit. */
@NullMarked
package io.varve.statement;

import org.jspecify.annotations.NullMarked;
