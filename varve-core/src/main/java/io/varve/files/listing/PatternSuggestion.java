package io.varve.files.listing;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the {@code time_pattern} that reads some fields of a name, and ignores the rest. */
final class PatternSuggestion {
  /** What differs from one delivery to the next, and what a pattern could take for its own. */
  private static final Pattern VARYING =
      Pattern.compile("[\\d#*?{}'](?:[-_.:\\d#*?{}']*[\\d#*?{}'])?");

  private record Field(int end, String letters) {}

  private final String name;
  private final int from;
  private final SortedMap<Integer, Field> fields = new TreeMap<>();

  PatternSuggestion(String name) {
    this(name, 0);
  }

  /** For just the text from a position on. */
  PatternSuggestion(String name, int from) {
    this.name = name;
    this.from = from;
  }

  /** Reads a group, if it has matched, with the given letters of a Java date pattern. */
  PatternSuggestion with(Matcher match, String group, String letters) {
    return match.start(group) < 0 ? this : with(match.start(group), match.end(group), letters);
  }

  PatternSuggestion with(int start, int end, String letters) {
    PatternSuggestion more = new PatternSuggestion(name, from);
    more.fields.putAll(fields);
    more.fields.put(start, new Field(end, letters));
    return more;
  }

  /** As {@link #with}, for a day or a month: in one or two digits, or by name. */
  PatternSuggestion withPart(Matcher match, String group, String letter) {
    String text = match.group(group);
    return text == null ? this : with(match, group, letter.repeat(Math.min(text.length(), 4)));
  }

  String text() {
    StringBuilder pattern = new StringBuilder();
    int done = from;
    for (Map.Entry<Integer, Field> field : fields.entrySet()) {
      String between = name.substring(done, field.getKey());
      if (done > from && between.matches("[-_.: ]*")) {
        pattern.deleteCharAt(pattern.length() - 1).append(between);
      } else {
        pattern.append(loose(between)).append('{');
      }
      pattern.append(field.getValue().letters()).append('}');
      done = field.getValue().end();
    }
    return pattern + loose(name.substring(done));
  }

  private static String loose(String text) {
    return VARYING.matcher(text).replaceAll("*");
  }
}
