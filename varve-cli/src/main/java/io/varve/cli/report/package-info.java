/** The lake as one HTML page. Java gathers the facts, and the page's script shows them as text. */
@NullMarked
package io.varve.cli.report;

import org.jspecify.annotations.NullMarked;
