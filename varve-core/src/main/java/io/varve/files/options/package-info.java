/** The options for reading files, and the rules for column names. */
@NullMarked
package io.varve.files.options;

import org.jspecify.annotations.NullMarked;
