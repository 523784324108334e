/** Reads Excel workbooks. */
@NullMarked
package io.varve.files.workbook;

import org.jspecify.annotations.NullMarked;
