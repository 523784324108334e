/**
 * What an engine must do, and the rendering of plans as SQL. An engine writes SQL and runs it; it
 * decides nothing.
 */
@NullMarked
package io.varve.engine;

import org.jspecify.annotations.NullMarked;
