/**
 * A refresh as a value. A {@link io.varve.program.ProgramBuilder} collects named steps without
 * touching a row. {@link io.varve.program.ProgramExecutor} runs them, and {@link
 * io.varve.program.ProgramPrinter} prints the same steps for {@code explain}.
 */
@NullMarked
package io.varve.program;

import org.jspecify.annotations.NullMarked;
