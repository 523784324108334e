/** The one interface through which files are listed, read, put and deleted, and the local disk. */
@NullMarked
package io.varve.storage;

import org.jspecify.annotations.NullMarked;
