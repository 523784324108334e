package io.varve.files.problems;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.files.options.OptionSyntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a row cannot be read. It names no value, so that rows with the same fault can be counted
 * together.
 *
 * @param fact continues a sentence whose subject is the cell or the row
 * @param rejectable whether the fault is the row's alone, so that setting the row aside settles it
 */
public record Fault(String fact, String next, boolean rejectable) {
  public Fault(String fact, String next) {
    this(fact, next, true);
  }

  /** A fault that one row shows, but that puts its whole column or file in doubt. */
  public static Fault beyondRow(String fact, String next) {
    return new Fault(fact, next, false);
  }

  public static Fault isNot(Column column, OptionSyntax syntax) {
    return new Fault(
        "is not " + (column.type().equals(Type.INT) ? "an " : "a ") + column.type(),
        "correct it, give %s if it means NULL, or keep the column as text with %s"
            .formatted(syntax.of(Option.NULL_TEXT), syntax.type(column.name(), "STRING")));
  }

  public static Fault doesNotFit(Column column, OptionSyntax syntax) {
    return new Fault(
        "does not fit " + column.type() + " exactly",
        "correct it, or give a type that holds it with " + syntax.type(column.name(), "TYPE"));
  }

  /** Escapes can spell half a character, which an engine would store as a question mark. */
  public static @Nullable Fault ofUnpaired(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return new Fault("has half of a surrogate pair", "correct the escape");
      }
    }
    return null;
  }

  public static Fault noKey(List<String> key, OptionSyntax syntax) {
    return new Fault(
        "has no value for the key " + String.join(", ", key),
        "fill it in or remove the row, or check " + syntax.key());
  }
}
