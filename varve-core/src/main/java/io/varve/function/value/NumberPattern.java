package io.varve.function.value;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of {@code to_char} and {@code to_number}, such as {@code $99,999.00MI}.
 *
 * @param lead the sign and the dollar before the digits, with {@code M} for MI
 * @param whole the digits and commas before the point. A group that starts with 0 is all zeros here
 * @param trail the same behind the digits, with {@code P} for PR
 */
public record NumberPattern(
    String lead, String whole, boolean point, String fraction, String trail) {
  private static final Pattern FORM =
      Pattern.compile("([SM]?\\$?)((?:[09]+(?:,[09]+)*)?)(\\.?)([09]*)([SMP]?)");

  /** Empty if it is none. */
  public static Optional<NumberPattern> of(String text) {
    Matcher parts =
        FORM.matcher(
            text.toUpperCase(Locale.ROOT)
                .replaceAll("M(?!I)|P(?!R)", "?")
                .replace("MI", "M")
                .replace("PR", "P")
                .replace('G', ',')
                .replace('D', '.'));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String whole =
        Stream.of(parts.group(2).split(",", -1))
            .map(group -> (group.startsWith("0") ? "0" : "9").repeat(group.length()))
            .collect(joining(","));
    NumberPattern pattern =
        new NumberPattern(
            parts.group(1), whole, !parts.group(3).isEmpty(), parts.group(4), parts.group(5));
    return Optional.of(pattern)
        .filter(
            found ->
                found.digits() > 0
                    && found.digits() <= Type.Decimal.MAX_PRECISION
                    && (found.trail.isEmpty() || !found.lead.contains(found.trail)));
  }

  private int digits() {
    return whole.replace(",", "").length() + fraction.length();
  }

  public Type.Decimal type() {
    return new Type.Decimal(digits(), fraction.length());
  }

  /** Null if the text does not have this form. */
  public @Nullable BigDecimal parse(String text) {
    Matcher parts =
        Pattern.compile(
                (trail.equals("P") ? "(<?)" : "()")
                    + sign(lead)
                    + (lead.endsWith("$") ? "\\$" : "")
                    + (whole.isEmpty() ? "()" : "([\\d,\\s]*+)")
                    + (point ? "(\\.[\\d\\s]*+|)" : "()")
                    + sign(trail))
            .matcher(text);
    if (!parts.matches() || parts.group(1).isEmpty() == parts.group(5).equals(">")) {
      return null;
    }
    String[] given = parts.group(3).replaceAll("\\s", "").split(",", -1);
    String[] groups = whole.split(",", -1);
    for (int i = 1; i <= groups.length; i++) {
      int size = i <= given.length ? given[given.length - i].length() : 0;
      String group = groups[groups.length - i];
      if (size > group.length() || (size < group.length() && group.startsWith("0"))) {
        return null;
      }
    }
    String before = String.join("", given);
    String after = parts.group(4).replaceAll("[.\\s]", "");
    if (given.length > groups.length
        || after.length() > fraction.length()
        || (before + after).isEmpty()) {
      return null;
    }
    BigDecimal number = new BigDecimal(before + "." + after).setScale(fraction.length());
    return parts.group(2).equals("-") != parts.group(5).matches("[->]") ? number.negate() : number;
  }

  private static String sign(String marks) {
    return marks.startsWith("S")
        ? "([-+]?)"
        : marks.startsWith("M") ? "(-?)" : marks.startsWith("P") ? "(>?)" : "()";
  }

  /** A number that has too many digits on either side of the point is written as {@code #}. */
  public String format(BigDecimal number) {
    boolean negative = number.signum() < 0;
    String[] halves = (number.abs().toPlainString() + ".").split("\\.", -1);
    String before = halves[0].replaceFirst("^0+", "");
    String after = halves[1].replaceFirst("0+$", "");
    int places = digits() - fraction.length();
    boolean fits = before.length() <= places && after.length() <= fraction.length();
    String padded = fits ? " ".repeat(places - before.length()) + before : "#".repeat(places);
    StringBuilder text = new StringBuilder(negative && trail.equals("P") ? "<" : "");
    text.append(written(lead, negative)).append(lead.endsWith("$") ? "$" : "");
    int next = 0;
    for (int i = 0; i < whole.length(); i++) {
      boolean afterDigit = !text.isEmpty() && Character.isDigit(text.charAt(text.length() - 1));
      char c = whole.charAt(i) == ',' ? (afterDigit ? ',' : ' ') : padded.charAt(next++);
      text.append(c == ' ' && whole.charAt(i) == '0' ? '0' : c);
    }
    // A sign stays next to the digits.
    String body = text.toString().replaceFirst("([-+<]+)( +)", "$2$1");
    if (point) {
      body =
          body.replaceFirst(" $", "0")
              + (fraction.isEmpty()
                  ? " "
                  : "."
                      + (fits
                          ? after + "0".repeat(fraction.length() - after.length())
                          : "#".repeat(fraction.length())));
    }
    String sign = written(trail, negative);
    return sign.isBlank()
        ? body + sign
        : body.stripTrailing() + sign + body.substring(body.stripTrailing().length());
  }

  private static String written(String marks, boolean negative) {
    return marks.startsWith("S")
        ? (negative ? "-" : "+")
        : marks.startsWith("M")
            ? (negative ? "-" : " ")
            : marks.startsWith("P") ? (negative ? ">" : "  ") : "";
  }
}
