/** Materialized views: what is stored for one, how it is refreshed, and how it is checked. */
@NullMarked
package io.varve.view;

import org.jspecify.annotations.NullMarked;
