package io.varve.files.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Option;
import io.varve.VarveException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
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
        given(Option.NULL_TEXT),
        given(Option.SHEET),
        quoting(),
        false,
        syntax);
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
              } catch (IllegalArgumentException | DateTimeException e) {
                throw refused(option, text, "give a value such as " + example);
              }
            });
  }

  private VarveException refused(Option option, String value, String next) {
    return VarveException.usage(syntax.of(option) + " cannot be '" + value + "'", next);
  }
}
