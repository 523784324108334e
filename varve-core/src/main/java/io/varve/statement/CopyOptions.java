package io.varve.statement;

import io.varve.Option;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.Exclusions;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.sql.lex.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The OPTIONS of a COPY INTO. */
final class CopyOptions {
  private static final List<String> READING =
      Stream.of(
              Option.DATE_FORMAT,
              Option.DECIMAL_SEPARATOR,
              Option.TIME_ZONE,
              Option.ENCODING,
              Option.NULL_TEXT,
              Option.TRIM,
              Option.MISSING_COLUMNS,
              Option.SHORT_ROWS,
              Option.BAD_ROWS,
              Option.MAX_REJECT_SHARE,
              Option.SHEET,
              Option.QUOTE,
              Option.ESCAPE,
              Option.EXCLUDE,
              Option.TIME_PATTERN)
          .map(Option::key)
          .toList();

  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> renames = new HashMap<>();
  private final Set<String> ignored = new HashSet<>();
  private boolean force;

  CopyOptions(List<Map.Entry<Token, String>> options) {
    options.forEach(option -> set(option.getKey(), option.getValue()));
    given().check();
  }

  private void set(Token name, String value) {
    String key = name.value().toLowerCase(Locale.ROOT);
    if (READING.contains(key)) {
      values.merge(
          key,
          value,
          (old, given) -> key.equals(Option.EXCLUDE.key()) ? Exclusions.joined(old, given) : given);
    } else if (key.equals("force") && value.matches("(?i)true|false")) {
      force = Boolean.parseBoolean(value);
    } else if (key.equals("ignore")) {
      Stream.of(value.split(",", -1))
          .map(String::strip)
          .filter(header -> !header.isEmpty())
          .forEach(ignored::add);
    } else if (key.equals("rename") && value.contains("=")) {
      String[] names = value.split("=", 2);
      renames.put(names[0].strip(), ColumnNames.of(names[1]));
    } else {
      throw name.error(
          "COPY INTO has no option " + key + " = '" + value + "'",
          "use force = true, ignore = 'a,b', rename = 'old=new', or " + String.join(", ", READING));
    }
  }

  GivenOptions given() {
    return new GivenOptions(values, OptionSyntax.COPY_INTO);
  }

  ReadOptions reading() {
    return given().reading(renames, ignored);
  }

  boolean force() {
    return force;
  }
}
