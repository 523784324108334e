/** Takes files into plain tables: once by COPY INTO, or at each refresh. */
@NullMarked
package io.varve.landing;

import org.jspecify.annotations.NullMarked;
