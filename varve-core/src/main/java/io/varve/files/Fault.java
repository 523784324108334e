package io.varve.files;

import io.varve.Column;
import io.varve.Type;
import java.util.List;

/**
 * Why a row is bad. It names no value, so that rows with the same fault can be counted together.
 *
 * @param fact continues a sentence whose subject is the cell or the row
 */
record Fault(String fact, String next) {
  static Fault isNot(Column column) {
    return new Fault(
        "is not " + (column.type().equals(Type.INT) ? "an " : "a ") + column.type(),
        "correct it, give --null-text if it means NULL, or keep the column as text with --type "
            + column.name()
            + "=STRING");
  }

  static Fault doesNotFit(Column column) {
    return new Fault(
        "does not fit " + column.type() + " exactly",
        "correct it, or give a type that holds it with --type " + column.name() + "=TYPE");
  }

  static Fault noKey(List<String> key) {
    return new Fault(
        "has no value for the key " + String.join(", ", key),
        "fill it in or remove the row, or check --key");
  }
}
