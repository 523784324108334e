/** Finds the header and the data among a file's records, in any format. */
@NullMarked
package io.varve.files.records;

import org.jspecify.annotations.NullMarked;
