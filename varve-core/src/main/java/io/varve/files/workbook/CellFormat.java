package io.varve.files.workbook;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format says about its value. Nothing else tells a date from a number.
 *
 * @param digits how many a code such as 00501 is filled up to with zeros
 */
public record CellFormat(Kind kind, int digits) {
  public enum Kind {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    TIME,
    DURATION
  }

  static final CellFormat GENERAL = new CellFormat(Kind.NUMBER, 0);

  /** Quoted and escaped text, padding, colours, locales, and a second's fraction. */
  private static final Pattern DECORATION =
      Pattern.compile(
          "\"[^\"]*\"|[\\\\_*].|\\[(?!(?:h+|m+|s+)\\])[^\\]]*\\]|general|standard|(?<=s)[.,]0+|am/pm");

  /** For a format's number in the workbook, and its code if it has one. */
  public static CellFormat of(int id, @Nullable String code) {
    if (code == null) {
      return new CellFormat(builtIn(id), 0);
    }
    String plain = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    if (hasAny(plain, "0#?") || !hasAny(plain, "ymdhs")) {
      return new CellFormat(Kind.NUMBER, plain.matches("0+") ? plain.length() : 0);
    } else if (!hasAny(plain, "hs[")) {
      return new CellFormat(Kind.DATE, 0);
    }
    return new CellFormat(
        hasAny(plain, "[") ? Kind.DURATION : hasAny(plain, "yd") ? Kind.DATE_AND_TIME : Kind.TIME,
        0);
  }

  /** The built-in East Asian and Thai formats, whose codes FastExcel lacks. */
  private static Kind builtIn(int id) {
    if (id == 32 || id == 33 || id == 75 || id == 76 || (id >= 78 && id <= 80)) {
      return Kind.TIME;
    }
    return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81)
        ? Kind.DATE
        : Kind.NUMBER;
  }

  private static boolean hasAny(String text, String characters) {
    return characters.chars().anyMatch(c -> text.indexOf(c) >= 0);
  }
}
