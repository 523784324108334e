/**
 * Reads users' files: which there are, what time each is of, and its rows. A value is read exactly
 * or refused; nothing is guessed. docs/files.md has the rules.
 */
@NullMarked
package io.varve.files;

import org.jspecify.annotations.NullMarked;
