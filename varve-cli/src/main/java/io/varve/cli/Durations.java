package io.varve.cli;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time such as {@code 30s} and {@code 2 hours}. */
final class Durations {
  private static final Pattern LENGTH =
      Pattern.compile(
          "(?i)(\\d{1,6}(?:\\.\\d+)?) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Durations() {}

  static Duration parse(String text) {
    Matcher length = LENGTH.matcher(text.equals("0") ? "0s" : text);
    if (!length.matches()) {
      throw VarveException.usage(
          "'" + text + "' is no length of time", "give one such as 500ms, 30s, 5m, 2h or 7d");
    }
    String unit = length.group(2).toLowerCase(Locale.ROOT);
    return Duration.ofMillis(
        Math.round(
            Double.parseDouble(length.group(1))
                * requireNonNull(MILLIS.get(unit.equals("ms") ? unit : unit.substring(0, 1)))));
  }
}
