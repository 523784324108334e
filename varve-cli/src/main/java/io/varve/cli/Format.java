package io.varve.cli;

/** How results are printed. */
enum Format {
  TABLE,
  CSV,
  JSON
}
