/** The command line: a class for each verb. It uses the public API and nothing else. */
@NullMarked
package io.varve.cli;

import org.jspecify.annotations.NullMarked;
