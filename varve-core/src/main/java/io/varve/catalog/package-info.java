/** The lake's names: which table each stands for, and at which version a run reads it. */
@NullMarked
package io.varve.catalog;

import org.jspecify.annotations.NullMarked;
