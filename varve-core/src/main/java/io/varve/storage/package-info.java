/** Where a lake's files lie, and the few kinds of write that the commit protocol is made of. */
@NullMarked
package io.varve.storage;

import org.jspecify.annotations.NullMarked;
