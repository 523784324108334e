package io.varve.duckdb.callback;

import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The {@link Callback}s for text and bytes. Bytes cross in hex. */
final class JavaText {
  private JavaText() {}

  /** Only a space starts a word. */
  static String initcap(String text) {
    return Stream.of(text.split(" ", -1)).map(JavaText::capitalized).collect(joining(" "));
  }

  private static String capitalized(String word) {
    if (word.isEmpty()) {
      return word;
    }
    int letter = word.codePointAt(0);
    String first = Character.toString(letter);
    String upper = first.toUpperCase(Locale.ROOT);
    // A ligature such as ß becomes several letters, of which only the first is a capital.
    String title =
        upper.length() > first.length() && Character.toTitleCase(letter) == letter
            ? upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT)
            : Character.toString(Character.toTitleCase(letter));
    return title + word.toLowerCase(Locale.ROOT).substring(first.toLowerCase(Locale.ROOT).length());
  }

  /** Delimiters may overlap. */
  static String substringIndex(String text, String delimiter, int count) {
    if (delimiter.isEmpty() || count == 0) {
      return "";
    }
    int at = count > 0 ? -1 : text.length();
    for (long left = Math.abs((long) count); left > 0; left--) {
      at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
      if (at < 0) {
        return text;
      }
    }
    return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
  }

  static String unbase64(String text) {
    return HexFormat.of().formatHex(Base64.getMimeDecoder().decode(text));
  }

  static String digest(String hex, String bits) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-" + bits).digest(HexFormat.of().parseHex(hex)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static long crc32(String hex) {
    CRC32 checksum = new CRC32();
    checksum.update(HexFormat.of().parseHex(hex));
    return checksum.getValue();
  }
}
