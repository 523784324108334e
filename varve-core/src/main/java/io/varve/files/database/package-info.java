/** Reads a table or a query of a database through JDBC, as records. */
@NullMarked
package io.varve.files.database;

import org.jspecify.annotations.NullMarked;
