package io.varve.files.options;

/** The spaces that are stripped from around cells. */
public final class Spaces {
  private Spaces() {}

  /** Also no-break spaces, and the byte order mark that joining files leaves within a text. */
  public static boolean isSpace(char c) {
    return (c <= ' ' || c >= '\u00a0')
        && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\ufeff');
  }

  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }
}
