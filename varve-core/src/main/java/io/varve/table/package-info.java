/**
 * Delta tables: reading a version, adding a Z-set to it, and the commit. Delta Kernel replays the
 * log and writes checkpoints; log entries and deletion vectors are written here. docs/format.md
 * describes what is stored.
 */
@NullMarked
package io.varve.table;

import org.jspecify.annotations.NullMarked;
