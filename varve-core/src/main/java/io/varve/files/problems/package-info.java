/** The faults and limits of files, and how they are counted and reported. */
@NullMarked
package io.varve.files.problems;

import org.jspecify.annotations.NullMarked;
