/** What the user declared, and the columns that follow from it. */
@NullMarked
package io.varve.history.definition;

import org.jspecify.annotations.NullMarked;
