/** Z-sets: tables, inserts and deletes as one kind of object. */
@NullMarked
package io.varve.zset;

import org.jspecify.annotations.NullMarked;
