/** Text to statements and plans. */
@NullMarked
package io.varve.sql;

import org.jspecify.annotations.NullMarked;
