package io.varve.files.convert;

import io.varve.Column;
import io.varve.Option;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Optional;

/**
 * Reads numbers that have a currency, a percent sign or other text around them. The pattern gives
 * that text. The digits are read as any others, since {@link DecimalFormat} would take 1,5 for
 * fifteen.
 */
final class FormattedNumbers {
  private final DecimalFormat format;
  private final NumberText digits;
  private final Fault misfit;

  FormattedNumbers(String pattern, Column column, ReadOptions options) {
    format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
    digits =
        new NumberText(
            column,
            options,
            new AmbiguityResolver(),
            Optional.of(options.decimalSeparator().orElse('.')));
    misfit =
        new Fault(
            "is not written as " + pattern,
            "correct it, or change " + options.syntax().of(Option.NUMBER_FORMAT));
  }

  /**
   * A {@link BigDecimal} or a {@link Fault}. A negative amount may also be in parentheses, or have
   * its sign at either end.
   */
  Object read(String text) {
    String prefix = Spaces.strip(format.getPositivePrefix());
    String suffix = Spaces.strip(format.getPositiveSuffix());
    return between(
            text,
            Spaces.strip(format.getNegativePrefix()),
            Spaces.strip(format.getNegativeSuffix()),
            true)
        .or(() -> between(text, "(" + prefix, suffix + ")", true))
        .or(() -> between(text, "−" + prefix, suffix, true))
        .or(() -> between(text, prefix, suffix, false))
        .or(() -> between(text, prefix, suffix + "-", true))
        .orElse(misfit);
  }

  private Optional<Object> between(String text, String prefix, String suffix, boolean negative) {
    if (text.length() <= prefix.length() + suffix.length()
        || !text.startsWith(prefix)
        || !text.endsWith(suffix)) {
      return Optional.empty();
    }
    String inner = Spaces.strip(text.substring(prefix.length(), text.length() - suffix.length()));
    return !inner.isEmpty()
            && digits.read(inner) instanceof BigDecimal number
            && !(negative && number.signum() < 0)
        ? Optional.of(
            (negative ? number.negate() : number)
                .divide(BigDecimal.valueOf(format.getMultiplier())))
        : Optional.empty();
  }
}
