/**
 * What an engine must do, and the rendering of plans as SQL. An engine spells and runs; it decides
 * nothing.
 */
@NullMarked
package io.varve.engine;

import org.jspecify.annotations.NullMarked;
