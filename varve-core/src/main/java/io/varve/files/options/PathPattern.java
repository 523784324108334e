package io.varve.files.options;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.varve.Option;
import io.varve.Time;
import io.varve.VarveException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's {@code time_pattern}: a glob over the end of a path, with date patterns in braces. */
public final class PathPattern {
  /** In braces, it stands for the seconds, milliseconds or microseconds since 1970. */
  public static final String EPOCH = "epoch";

  private static final Pattern PIECE = Pattern.compile("\\{[^{}]+\\}|\\*\\*?|\\?|[^{}*?]+");
  private static final Pattern LETTERS = Pattern.compile("'[^']*'|([a-zA-Z])\\1*|.");
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2017, 11, 23, 16, 45, 56, 0, ZoneOffset.UTC);

  /** Joins the fields of all braces, so that one formatter reads them and sees contradictions. */
  private static final String JOINT = "|";

  /**
   * A time in a path.
   *
   * @param names the files and folders that hold it
   */
  public record Match(Time time, Set<String> names) {}

  private record Span(int start, int end) {}

  private final String text;
  private final List<String> pieces;
  private final List<Pattern> shapes;

  /** Empty for {@link #EPOCH}. */
  private final Optional<DateTimeFormatter> formatter;

  private PathPattern(String text) {
    this.text = text;
    pieces = PIECE.matcher(text).results().map(MatchResult::group).toList();
    shapes =
        pieces.stream()
            .map(piece -> Pattern.compile(regex(piece), Pattern.CASE_INSENSITIVE | Pattern.DOTALL))
            .toList();
    String fields =
        pieces.stream()
            .filter(PathPattern::isField)
            .map(PathPattern::inner)
            .collect(joining(JOINT));
    formatter =
        fields.equals(EPOCH) ? Optional.empty() : Optional.of(DatePattern.formatter(fields));
  }

  /** Refuses a pattern that cannot read back what it writes. */
  static PathPattern of(String text, OptionSyntax syntax) {
    String fault;
    try {
      PathPattern pattern = new PathPattern(text);
      if (!String.join("", pattern.pieces).equals(text)) {
        fault = "has a brace that is empty, nested or not closed";
      } else if (pattern.readsBack()) {
        return pattern;
      } else {
        fault = "does not give a year, a month, a day or a time of day, with all that is longer";
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      fault = "is not a pattern: " + e.getMessage();
    }
    throw VarveException.usage(
        syntax.of(Option.TIME_PATTERN) + " '" + text + "' " + fault,
        "put yyyy, MM, dd, HH, mm and ss in braces, as in '{MM-dd-yyyy}.csv' or 'dt={yyyy-MM-dd}/*'");
  }

  private boolean readsBack() {
    return formatter.stream()
        .allMatch(
            dates ->
                time(dates.parse(dates.format(SAMPLE)))
                    .filter(time -> time.date().getYear() == SAMPLE.getYear())
                    .isPresent());
  }

  public String text() {
    return text;
  }

  /** The same for files of any kind. */
  public PathPattern withAnyExtension() {
    return new PathPattern(text.replaceFirst("(?:\\.\\p{Alpha}\\w*)+$", ".*"));
  }

  /** Each different time that the pattern finds in a path. */
  public List<Match> matches(List<String> names) {
    String path = unescaped("/" + String.join("/", names));
    Map<List<Integer>, Set<List<Span>>> known = new HashMap<>();
    Map<Time, Match> found = new TreeMap<>();
    for (int start = 0; start < path.length(); start++) {
      for (List<Span> spans : fields(path, 0, start, known)) {
        read(spans.stream()
                .map(span -> path.substring(span.start(), span.end()))
                .collect(joining(JOINT)))
            .ifPresent(
                time -> found.putIfAbsent(time, new Match(time, holding(spans, path, names))));
      }
    }
    return List.copyOf(found.values());
  }

  /** Each way in which the pieces from one on match the rest of a path, as their fields' places. */
  private Set<List<Span>> fields(
      String path, int piece, int start, Map<List<Integer>, Set<List<Span>>> known) {
    if (piece == pieces.size()) {
      return start == path.length() ? Set.of(List.of()) : Set.of();
    }
    Set<List<Span>> ways = known.get(List.of(piece, start));
    if (ways != null) {
      return ways;
    }
    ways = new LinkedHashSet<>();
    Matcher longest = shapes.get(piece).matcher(path).region(start, path.length());
    boolean field = isField(pieces.get(piece));
    boolean free = piece == 0 || isWildcard(pieces.get(piece - 1));
    boolean inNumber =
        start > 0
            && start < path.length()
            && Character.isDigit(path.charAt(start - 1))
            && Character.isDigit(path.charAt(start));
    if (longest.lookingAt() && !(field && free && inNumber)) {
      for (int end = isWildcard(pieces.get(piece)) ? start : longest.end();
          end <= longest.end();
          end++) {
        for (List<Span> rest : fields(path, piece + 1, end, known)) {
          ways.add(
              field
                  ? Stream.concat(Stream.of(new Span(start, end)), rest.stream()).toList()
                  : rest);
        }
      }
    }
    known.put(List.of(piece, start), ways);
    return ways;
  }

  private static Set<String> holding(List<Span> spans, String path, List<String> names) {
    return spans.stream()
        .flatMap(
            span ->
                names.subList(depth(path, span.start()), depth(path, span.end() - 1) + 1).stream())
        .collect(toSet());
  }

  private static int depth(String path, int position) {
    return (int) path.chars().limit(position + 1L).filter(c -> c == '/').count() - 1;
  }

  private Optional<Time> read(String fields) {
    try {
      return formatter.isEmpty()
          ? epoch(fields).map(Time::of)
          : time(formatter.get().parse(fields));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A month or a year stands for its last day. */
  private static Optional<Time> time(TemporalAccessor read) {
    LocalDate day = read.query(TemporalQueries.localDate());
    LocalTime clock = read.query(TemporalQueries.localTime());
    if (day != null && clock != null) {
      return Optional.of(
          Time.of(
              day.atTime(clock)
                  .atZone(requireNonNullElse(read.query(TemporalQueries.zone()), ZoneOffset.UTC))
                  .toInstant()));
    } else if (Stream.of(ChronoField.values())
        .anyMatch(field -> field.isTimeBased() && read.isSupported(field))) {
      return Optional.empty();
    } else if (day != null) {
      return Optional.of(Time.of(day));
    } else if (!read.isSupported(ChronoField.YEAR) || read.isSupported(ChronoField.DAY_OF_MONTH)) {
      return Optional.empty();
    }
    int month =
        read.isSupported(ChronoField.MONTH_OF_YEAR)
            ? read.get(ChronoField.MONTH_OF_YEAR)
            : read.isSupported(IsoFields.QUARTER_OF_YEAR)
                ? 3 * (int) read.getLong(IsoFields.QUARTER_OF_YEAR)
                : 12;
    return Optional.of(Time.of(YearMonth.of(read.get(ChronoField.YEAR), month).atEndOfMonth()));
  }

  /** Between 2001 and 2286, the number of digits tells the unit. */
  public static Optional<Instant> epoch(String digits) {
    return Optional.ofNullable(
            Map.of(10, ChronoUnit.SECONDS, 13, ChronoUnit.MILLIS, 16, ChronoUnit.MICROS)
                .get(digits.length()))
        .map(unit -> Instant.EPOCH.plus(Long.parseLong(digits), unit));
  }

  private static boolean isField(String piece) {
    return piece.startsWith("{");
  }

  private static boolean isWildcard(String piece) {
    return piece.startsWith("*");
  }

  private static String inner(String field) {
    return field.substring(1, field.length() - 1);
  }

  private static String regex(String piece) {
    return switch (piece) {
      case "**" -> ".*";
      case "*" -> "[^/]*";
      case "?" -> "[^/]";
      case "{" + EPOCH + "}" -> "\\d+";
      default ->
          isField(piece)
              ? LETTERS
                  .matcher(inner(piece))
                  .results()
                  .map(run -> fieldRegex(run.group()))
                  .collect(joining())
              : Pattern.quote(piece);
    };
  }

  private static String fieldRegex(String run) {
    int count = run.length();
    return switch (run.charAt(0)) {
      case '\'' -> Pattern.quote(run.replace("'", ""));
      case 'y', 'u' -> count == 2 ? "\\d{2}" : "\\d{4}";
      case 'M', 'L' -> count > 2 ? "(?:" + Months.NAME + ")" : count == 2 ? "\\d{2}" : "\\d\\d?";
      case 'd', 'H', 'h', 'k', 'K', 'm', 's', 'Q' -> count > 1 ? "\\d{" + count + "}" : "\\d\\d?";

      case 'S' -> "\\d{" + count + "}";
      case 'a' -> "[ap]m";
      case 'E' -> "\\p{Alpha}+";
      case 'X', 'x', 'Z' -> "(?:Z|[-+]\\d\\d(?::?\\d\\d)?)";
      default -> {
        if (run.matches("[a-zA-Z]+")) {
          throw new IllegalArgumentException("a path's time has no field " + run);
        }
        yield Pattern.quote(run);
      }
    };
  }

  /** Hive escapes the colons of a partition's time. */
  public static String unescaped(String name) {
    return name.replace("%3A", ":").replace("%20", " ");
  }
}
