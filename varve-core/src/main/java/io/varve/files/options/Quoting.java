package io.varve.files.options;

import io.varve.Option;
import org.jspecify.annotations.Nullable;

/**
 * How separated text marks the cells that hold a separator, a quote or a line end.
 *
 * @param escape what stands before a quote within a cell: the quote itself, or another mark
 * @param stated whether the user gave the quote, and so vouches for every quoted cell
 */
public record Quoting(char quote, char escape, boolean stated) {
  /** As the quote, it says that there is none. Unicode keeps it out of text. */
  public static final char NONE = '\uffff';

  public static final Quoting USUAL = new Quoting('"', '"', false);

  /** Null unless the text is one character that can serve. */
  static @Nullable Character mark(String text) {
    return text.matches("[\\p{Punct}&&[^,;|#]]") ? text.charAt(0) : null;
  }

  public boolean hasEscapes() {
    return escape != quote;
  }

  /** What to do about quotes that may have joined rows. */
  public static String doubt(OptionSyntax syntax) {
    return "give %s if the file's quotes are plain characters, or %s if the cell has line ends"
        .formatted(syntax.of(Option.QUOTE, "none"), syntax.quoted(Option.QUOTE, "\""));
  }
}
