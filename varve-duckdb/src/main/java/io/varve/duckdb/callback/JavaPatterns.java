package io.varve.duckdb.callback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@link Callback}s for regular expressions. */
public final class JavaPatterns {
  private static final int MOST_KEPT = 256;
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  private JavaPatterns() {}

  private static Pattern compiled(String pattern) {
    // Patterns may come from a column.
    if (COMPILED.size() > MOST_KEPT) {
      COMPILED.clear();
    }
    return COMPILED.computeIfAbsent(pattern, Pattern::compile);
  }

  static Matcher matcher(String text, String pattern) {
    return compiled(pattern).matcher(text);
  }

  /** One group of each match. A group that took no part is empty. */
  static Stream<String> groups(String text, String pattern, int group) {
    return matcher(text, pattern).results().map(match -> Objects.toString(match.group(group), ""));
  }

  static Stream<String> split(String text, String pattern, int limit) {
    if (!pattern.isEmpty() || text.isEmpty()) {
      return Stream.of(compiled(pattern).split(text, limit == 0 ? -1 : limit));
    }
    int length = text.codePointCount(0, text.length());
    int last = text.offsetByCodePoints(0, (limit > 0 ? Math.min(limit, length) : length) - 1);
    return Stream.concat(
        text.substring(0, last).codePoints().mapToObj(Character::toString),
        Stream.of(text.substring(last)));
  }

  /** A list as one text: a comma before each element's bytes in hex. */
  static String packed(Stream<String> texts) {
    return texts
        .map(text -> "," + HexFormat.of().formatHex(text.getBytes(UTF_8)))
        .collect(joining());
  }
}
