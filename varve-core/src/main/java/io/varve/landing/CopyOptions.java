package io.varve.landing;

import io.varve.Option;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How files are read into a table. It is stored as JSON, so the names of its components are part of
 * the stored format.
 */
public record CopyOptions(
    Map<String, String> values, Map<String, String> renames, Set<String> ignored) {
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
              Option.TIME_PATTERN,
              Option.SKIP_FOOTER,
              Option.NUMBER_FORMAT,
              Option.EPOCH_UNIT)
          .map(Option::key)
          .toList();

  /** The options of a COPY INTO. */
  public static CopyOptions ofCopy(List<Map.Entry<Token, String>> options) {
    return parse(options, "COPY INTO", "force");
  }

  /** The options of a table from files. */
  public static CopyOptions ofTable(List<Map.Entry<Token, String>> options) {
    return parse(options, "a table from files", Option.MAX_DELETE_SHARE.key());
  }

  private static CopyOptions parse(List<Map.Entry<Token, String>> given, String owner, String own) {
    CopyOptions options = new CopyOptions(new TreeMap<>(), new TreeMap<>(), new TreeSet<>());
    given.forEach(option -> options.set(option.getKey(), option.getValue(), owner, own));
    options.given().check();
    return options;
  }

  private void set(Token name, String value, String owner, String own) {
    String key = name.value().toLowerCase(Locale.ROOT);
    if (READING.contains(key)) {
      values.merge(
          key,
          value,
          (old, given) ->
              GivenOptions.combined(Option.valueOf(key.toUpperCase(Locale.ROOT)), old, given));
    } else if (key.equals(own) && (!own.equals("force") || value.matches("(?i)true|false"))) {
      values.put(key, value);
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
          owner + " has no option " + key + " = '" + value + "'",
          "use " + own + ", ignore = 'a,b', rename = 'old=new', or " + String.join(", ", READING));
    }
  }

  public GivenOptions given() {
    return new GivenOptions(values, OptionSyntax.COPY_INTO);
  }

  public ReadOptions reading() {
    return given().reading(renames, ignored);
  }

  public boolean force() {
    return Boolean.parseBoolean(values.get("force"));
  }
}
