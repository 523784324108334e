/** The embedded engine. Internal: it is found through {@link io.varve.engine.EngineProvider}. */
@NullMarked
package io.varve.duckdb;

import org.jspecify.annotations.NullMarked;
