package io.varve.files.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.IntervalValue;
import io.varve.Option;
import io.varve.VarveException;
import io.varve.function.value.IntervalText;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options that a user gave, by {@link Option#key}, read as what they mean.
 *
 * @param syntax how their errors, and those of the files read with them, name options
 */
public record GivenOptions(Map<String, String> values, OptionSyntax syntax) {
  public static final int FEWEST_REFUSED = 20;

  public GivenOptions(Map<String, String> values) {
    this(values, OptionSyntax.COMMAND_LINE);
  }

  public ReadOptions reading(Map<String, String> renames, Set<String> ignored) {
    return new ReadOptions(
        renames,
        ignored,
        !is(Option.TRIM, "false"),
        is(Option.SHORT_ROWS, "pad"),
        rejectsBadRows(),
        parsed(Option.ENCODING, "UTF-8 or windows-1252", Charset::forName).orElse(UTF_8),
        given(Option.DATE_FORMAT),
        parsed(Option.DECIMAL_SEPARATOR, ". or ,", text -> Map.of(".", '.', ",", ',').get(text)),
        parsed(Option.TIME_ZONE, "UTC or Europe/Paris", ZoneId::of).orElse(ZoneOffset.UTC),
        Set.copyOf(all(Option.NULL_TEXT)),
        given(Option.SHEET),
        quoting(),
        false,
        syntax,
        forms());
  }

  /** Puts an option's value among those given before it in the same command. */
  public static String combined(Option option, String earlier, String value) {
    return option.isRepeatable() ? Exclusions.joined(earlier, value) : value;
  }

  private List<String> all(Option option) {
    return given(option).stream().flatMap(String::lines).filter(value -> !value.isEmpty()).toList();
  }

  private ValueForms forms() {
    Map<String, String> formats = new HashMap<>();
    for (String format : all(Option.NUMBER_FORMAT)) {
      String[] halves = format.split("=", 2);
      try {
        formats.put(
            ColumnNames.of(halves[0]),
            new DecimalFormat(
                    halves.length == 2 && halves[1].matches(".*[#0].*") ? halves[1] : "'",
                    DecimalFormatSymbols.getInstance(Locale.US))
                .toPattern());
      } catch (IllegalArgumentException e) {
        throw refused(
            Option.NUMBER_FORMAT,
            format,
            "give a column and a pattern, such as 'balance=$#,##0.00' or 'rate=0.00%'");
      }
    }
    return new ValueForms(
        given(Option.EPOCH_UNIT)
            .map(
                unit -> ChronoUnit.valueOf(word(Option.EPOCH_UNIT, unit).toUpperCase(Locale.ROOT))),
        formats,
        parsed(
                Option.SKIP_FOOTER,
                "1, up to 1000",
                text -> text.matches("\\d{1,3}|1000") ? Integer.valueOf(text) : null)
            .orElse(0),
        isDebezium());
  }

  public boolean isDebezium() {
    return is(Option.ENVELOPE, "debezium");
  }

  public boolean takesSeveralTables() {
    return is(Option.SOURCE_TABLES, "several");
  }

  public boolean datesByModification() {
    return parsed(
            Option.AS_OF,
            "modified",
            text -> text.equalsIgnoreCase("modified") ? Boolean.TRUE : null)
        .isPresent();
  }

  public Duration lookback() {
    return duration(Option.LOOKBACK).orElse(Duration.ofHours(1));
  }

  /** Empty if the history is never overdue. */
  public Optional<Duration> expectEvery() {
    return duration(Option.EXPECT_EVERY).filter(every -> !every.isZero());
  }

  private Optional<Duration> duration(Option option) {
    return parsed(
        option,
        "'1 hour' or '2 days'",
        text -> {
          IntervalValue length = IntervalText.units(text.equals("0") ? "0 seconds" : text);
          Duration duration = length.toDuration().plusDays(length.days());
          return length.months() != 0 || duration.isNegative() ? null : duration;
        });
  }

  /**
   * The name of the variable, if the user gave one. What is no such name may be the password
   * itself, and is not repeated.
   */
  public Optional<String> passwordVariable() {
    if (given(Option.PASSWORD_ENV).filter(name -> !name.matches("[A-Za-z_]\\w*")).isPresent()) {
      throw VarveException.usage(
          syntax.of(Option.PASSWORD_ENV) + " is not the name of an environment variable",
          "put the password in a variable, and give its name");
    }
    return given(Option.PASSWORD_ENV);
  }

  private Quoting quoting() {
    Optional<Character> quote =
        parsed(
            Option.QUOTE,
            "\", ' or none",
            text ->
                text.equalsIgnoreCase("none")
                    ? Character.valueOf(Quoting.NONE)
                    : Quoting.mark(text));
    char mark = quote.orElse('"');
    return new Quoting(
        mark, parsed(Option.ESCAPE, "\\", Quoting::mark).orElse(mark), quote.isPresent());
  }

  public Optional<PathPattern> timePattern() {
    return given(Option.TIME_PATTERN).map(text -> PathPattern.of(text, syntax));
  }

  public Exclusions exclusions() {
    return parsed(
            Option.EXCLUDE,
            "latest* or *.pdf",
            text -> new Exclusions(Exclusions.tidied(text).lines().toList()))
        .orElse(Exclusions.NONE);
  }

  public BigDecimal maxRejectShare() {
    return share(Option.MAX_REJECT_SHARE);
  }

  public boolean rejectsBadRows() {
    return is(Option.BAD_ROWS, "reject");
  }

  public boolean fillsMissingColumns() {
    return is(Option.MISSING_COLUMNS, "null");
  }

  public BigDecimal maxDeleteShare() {
    return share(Option.MAX_DELETE_SHARE);
  }

  /**
   * Whether so many are more than a share of all. A few never are, since small tables vary widely.
   */
  public static boolean exceeds(long some, BigDecimal share, long all) {
    return some >= FEWEST_REFUSED
        && BigDecimal.valueOf(some).compareTo(share.multiply(BigDecimal.valueOf(all))) > 0;
  }

  /** Refuses a value before anything depends on it. */
  public void check() {
    reading(Map.of(), Set.of());
    fillsMissingColumns();
    maxDeleteShare();
    maxRejectShare();
    timePattern();
    exclusions();
    takesSeveralTables();
    datesByModification();
    lookback();
    expectEvery();
    passwordVariable();
  }

  /** The value of an option that takes one of a few words, in lower case. */
  public static String choice(Option option, String value) {
    return new GivenOptions(Map.of()).word(option, value);
  }

  private String word(Option option, String value) {
    List<String> words = List.of(option.accepts().split("\\|", -1));
    String word = value.toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw refused(option, value, "give " + String.join(" or ", words));
    }
    return word;
  }

  private BigDecimal share(Option option) {
    return parsed(option, "0.5, from 0 to 1", GivenOptions::parseShare)
        .orElse(new BigDecimal("0.2"));
  }

  private static @Nullable BigDecimal parseShare(String text) {
    BigDecimal share = new BigDecimal(text);
    return share.signum() >= 0 && share.compareTo(BigDecimal.ONE) <= 0 ? share : null;
  }

  private boolean is(Option option, String word) {
    return given(option).map(value -> word(option, value).equals(word)).orElse(false);
  }

  private Optional<String> given(Option option) {
    return Optional.ofNullable(values.get(option.key())).filter(value -> !value.isEmpty());
  }

  private <T> Optional<T> parsed(
      Option option, String example, Function<String, @Nullable T> parser) {
    return given(option)
        .map(
            text -> {
              try {
                return Optional.ofNullable(parser.apply(text))
                    .orElseThrow(IllegalArgumentException::new);
              } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw refused(option, text, "give a value such as " + example);
              }
            });
  }

  private VarveException refused(Option option, String value, String next) {
    return VarveException.usage(syntax.of(option) + " cannot be '" + value + "'", next);
  }
}
