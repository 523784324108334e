/** What the engines know of Parquet files and deletion vectors. */
@NullMarked
package io.varve.engine.parquet;

import org.jspecify.annotations.NullMarked;
