package io.varve.function.value;

import static java.util.stream.Collectors.joining;

import io.varve.Bytes;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of text and bytes that take more than a line. */
public final class Texts {
  /** The Soundex digit of each letter. 7 marks H and W, which do not part equal digits. */
  private static final String SOUNDS = "01230127022455012623017202";

  private Texts() {}

  /** In code points, or -1 if it is above the limit. */
  public static int distance(String first, String second, int limit) {
    int[] a = first.codePoints().toArray();
    int[] row = IntStream.rangeClosed(0, a.length).toArray();
    for (int c : second.codePoints().toArray()) {
      int diagonal = row[0]++;
      for (int i = 1; i < row.length; i++) {
        int replaced = diagonal + (a[i - 1] == c ? 0 : 1);
        diagonal = row[i];
        row[i] = Math.min(replaced, Math.min(row[i], row[i - 1]) + 1);
      }
    }
    return row[a.length] > limit ? -1 : row[a.length];
  }

  /** Text that does not start with an ASCII letter stays as it is. */
  public static String soundex(String text) {
    if (text.isEmpty() || sound(text.charAt(0)) == ' ') {
      return text;
    }
    StringBuilder code = new StringBuilder().append(Character.toUpperCase(text.charAt(0)));
    char last = sound(text.charAt(0));
    for (int i = 1; i < text.length(); i++) {
      char sound = sound(text.charAt(i));
      if (sound != '7') {
        if (sound > '0' && sound != last) {
          code.append(sound);
        }
        last = sound;
      }
    }
    return code.append("000").substring(0, 4);
  }

  private static char sound(char c) {
    return c < 128 && Character.isLetter(c) ? SOUNDS.charAt(Character.toUpperCase(c) - 'A') : ' ';
  }

  /**
   * The text, then what replaces upper case, lower case, digits and the rest. NULL replaces
   * nothing.
   */
  public static @Nullable String mask(Invocation call) {
    return call.values().get(0) == null
        ? null
        : call.text(0)
            .chars()
            .mapToObj(
                c -> {
                  int kind =
                      switch (Character.getType(c)) {
                        case Character.UPPERCASE_LETTER -> 1;
                        case Character.LOWERCASE_LETTER -> 2;
                        case Character.DECIMAL_DIGIT_NUMBER -> 3;
                        default -> 4;
                      };
                  return call.values().get(kind) instanceof String mark
                      ? mark
                      : Character.toString(c);
                })
            .collect(joining());
  }

  public static boolean luhn(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int value = Character.digit(digits.charAt(digits.length() - 1 - i), 10) << (i % 2);
      if (value < 0) {
        return false;
      }
      sum += value / 10 + value % 10;
    }
    return !digits.isEmpty() && sum % 10 == 0;
  }

  /** A URL, a part, and perhaps a key of its query. */
  public static @Nullable String urlPart(Invocation call) {
    if (call.size() > 2 && !call.text(1).equals("QUERY")) {
      return null;
    }
    URI url = URI.create(call.text(0));
    String query = url.getRawQuery();
    if (call.size() > 2) {
      return query == null
          ? null
          : Pattern.compile("(&|^)" + call.text(2) + "=([^&]*)")
              .matcher(query)
              .results()
              .findFirst()
              .map(found -> found.group(2))
              .orElse(null);
    }
    return switch (call.text(1)) {
      case "HOST" -> url.getHost();
      case "PATH" -> url.getRawPath();
      case "QUERY" -> query;
      case "REF" -> url.getRawFragment();
      case "PROTOCOL" -> url.getScheme();
      case "FILE" -> query == null ? url.getRawPath() : url.getRawPath() + "?" + query;
      case "AUTHORITY" -> url.getRawAuthority();
      case "USERINFO" -> url.getRawUserInfo();
      default -> null;
    };
  }

  public static Bytes encode(String text, String charset) {
    try {
      ByteBuffer bytes = Charset.forName(charset).newEncoder().encode(CharBuffer.wrap(text));
      byte[] encoded = new byte[bytes.remaining()];
      bytes.get(encoded);
      return Bytes.of(encoded);
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("'" + text + "' cannot be written in " + charset, e);
    }
  }

  public static String decode(byte[] bytes, String charset) {
    try {
      return Charset.forName(charset).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("the bytes " + Bytes.of(bytes) + " are not " + charset, e);
    }
  }

  /** Of hex, or else of Base64 with any white space. */
  public static Bytes toBinary(String text, String format) {
    if (!format.equals("hex") && text.matches("(?s).*=\\s+=.*")) {
      throw new IllegalArgumentException("'" + text + "' is not Base64");
    }
    return Bytes.of(
        format.equals("hex")
            ? HexFormat.of().parseHex("0".repeat(text.length() % 2) + text)
            : Base64.getDecoder().decode(text.replaceAll("\\s", "")));
  }

  /** {@code regexp_replace} from a position on. */
  public static String replaceFrom(String text, String pattern, String replacement, int position) {
    if (position > Math.max(1, text.length())) {
      return text;
    }
    Matcher match = Pattern.compile(pattern).matcher(text).region(position - 1, text.length());
    StringBuilder result = new StringBuilder();
    while (match.find()) {
      match.appendReplacement(result, replacement);
    }
    return match.appendTail(result).toString();
  }
}
