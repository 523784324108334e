/**
 * Benchmarks. Each runs Varve and a peer on the same data in one run, and checks that they agree.
 */
@NullMarked
package io.varve.bench;

import org.jspecify.annotations.NullMarked;
