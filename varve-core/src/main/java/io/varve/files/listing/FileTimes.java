package io.varve.files.listing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.files.options.Exclusions;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ListedFile;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.PathPattern;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the time of each file from its path. */
public final class FileTimes {
  /** A date spread over folders: 2026/01/31, year=2026/month=01/day=31/hour=09, 2026-01/31. */
  private static final Pattern SPREAD =
      Pattern.compile(
          "/(?:\\w+=)?(?<year>(?:19|20)\\d\\d)(?:/(?:month=)?|-)(?<month>\\d\\d?)"
              + "(?:(?:/(?:day=)?|-)(?<day>\\d\\d?)(?:/(?:hour=)?(?<hour>\\d\\d?))?)?$",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern TWO_DIGITS = Pattern.compile("(\\d\\d)\\.\\D*");

  /** What the names from {@code first} to {@code last} say together. */
  private record Level(int first, int last, NameTimes.Found found) {}

  private final Optional<PathPattern> pattern;
  private final OptionSyntax syntax;
  private final Supplier<Stream<ListedFile>> neighbours;
  private @Nullable ShardCounters counters;

  /**
   * Prepares to date some files.
   *
   * @param neighbours those files and all that came before, whose names may show how they are
   *     numbered
   */
  public FileTimes(GivenOptions options, Supplier<Stream<ListedFile>> neighbours) {
    this.pattern = options.timePattern();
    this.syntax = options.syntax();
    this.neighbours = neighbours;
  }

  /**
   * The time that the pattern finds; without one, that in the file's name, else in its nearest
   * folder that has one, up to the given folder.
   *
   * @throws VarveException if the path has an impossible time, or several readings
   */
  public Optional<Time> of(ListedFile file) {
    if (pattern.isPresent()) {
      return byPattern(file, pattern.get());
    }
    List<Level> levels = levels(file);
    if (levels.isEmpty()) {
      return Optional.empty();
    }
    List<TimeReading> own = readings(levels.get(0), file);
    if (own.size() > 1) {
      // An ambiguity that only one name has must be resolved by an option.
      boolean alone = levels.get(0).found().readings().size() > 1;
      throw twoReadings(alone ? VarveException.Kind.USAGE : VarveException.Kind.DATA, file, own);
    }
    TimeReading inner = own.get(0);
    for (Level folder : levels.subList(1, levels.size())) {
      List<TimeReading> outer =
          folder.found().fault().isPresent() ? List.of() : folder.found().readings();
      if (!outer.isEmpty() && outer.stream().noneMatch(reading -> agree(reading, inner))) {
        throw twoReadings(
            VarveException.Kind.DATA,
            file,
            Stream.concat(
                    own.stream(), outer.stream().map(reading -> reading.above(below(folder, file))))
                .toList());
      }
    }
    return Optional.of(inner.time());
  }

  /**
   * A file's name may give a more precise time than its folder, but not a different or vaguer one.
   */
  private static boolean agree(TimeReading folder, TimeReading name) {
    return folder.time().equals(name.time())
        || (folder.covers(name) && folder.unit().compareTo(name.unit()) <= 0);
  }

  private Optional<Time> byPattern(ListedFile file, PathPattern given) {
    List<Time> times = given.matches(file.names()).stream().map(PathPattern.Match::time).toList();
    if (times.size() > 1) {
      throw VarveException.usage(
          "the path %s has several times where '%s' looks: %s"
              .formatted(file.path(), given.text(), Words.some(times)),
          "put more of the name into " + syntax.of(Option.TIME_PATTERN));
    }
    return times.stream().findFirst();
  }

  /** What to say of a file that has no time. */
  public VarveException undated(ListedFile file) {
    String leave = "pass over it with " + syntax.quoted(Option.EXCLUDE, Exclusions.globOf(file));
    return pattern
        .map(
            given ->
                VarveException.usage(
                    "%s has no time where '%s' looks".formatted(file.path(), given.text()),
                    "correct " + syntax.of(Option.TIME_PATTERN) + " or the name, or " + leave))
        .orElseGet(
            () ->
                VarveException.usage(
                    file.path() + " has no date in its name or its folder's",
                    "put the date in its name, track it alone with --as-of TIME, give %s or --as-of-column; or, if it is a copy, %s"
                        .formatted(syntax.of(Option.TIME_PATTERN), leave)));
  }

  /** Every time that a path could stand for, whatever kind of file it is. It refuses nothing. */
  public Set<Time> possible(ListedFile file) {
    return possible(file.names(), file.top());
  }

  /**
   * Whether some paths within an archive could all stand for one time. Those without a time could.
   */
  public boolean couldAgree(List<String> paths) {
    return paths.stream()
        .map(path -> possible(List.of(path.split("[/\\\\]")), 0))
        .filter(times -> !times.isEmpty())
        .reduce((common, times) -> common.stream().filter(times::contains).collect(toSet()))
        .filter(Set::isEmpty)
        .isEmpty();
  }

  private Set<Time> possible(List<String> names, int top) {
    Set<Time> times = new TreeSet<>();
    pattern.ifPresent(
        given -> given.withAnyExtension().matches(names).forEach(match -> times.add(match.time())));
    if (times.isEmpty()) {
      levels(names, top).stream()
          .limit(1)
          .map(Level::found)
          .forEach(
              found -> {
                found.readings().forEach(reading -> times.add(reading.time()));
                found.counter().ifPresent(counter -> times.add(counter.day().time()));
              });
    }
    return times;
  }

  /** Whether two paths have the same numbers, and so the same time however they are read. */
  public static boolean spellTheSame(Location a, Location b) {
    return !numbers(a).isEmpty() && numbers(a).equals(numbers(b));
  }

  private static List<String> numbers(Location path) {
    return new ListedFile(path, path)
        .names().stream().filter(name -> name.chars().anyMatch(Character::isDigit)).toList();
  }

  /** The names of the folders that spell a file's time, or a part of it. */
  Set<String> spelling(ListedFile file, Time time) {
    if (pattern.isPresent()) {
      return pattern.get().matches(file.names()).stream()
          .flatMap(match -> match.names().stream())
          .collect(toSet());
    }
    TimeReading own = TimeReading.of(time.date(), "");
    return names(
        file,
        level ->
            level.found().readings().stream()
                .anyMatch(
                    reading -> reading.covers(own) || reading.time().date().equals(own.day())));
  }

  /** The names of the folders that spell a date together, such as year=2026/month=01. */
  static Set<String> spreadOver(ListedFile file) {
    return names(file, level -> level.first() < level.last());
  }

  private static Set<String> names(ListedFile file, Predicate<Level> wanted) {
    // Folders above the given one may be columns, and so may spell the time too.
    return levels(file.names(), 0).stream()
        .filter(wanted)
        .flatMap(level -> file.names().subList(level.first(), level.last() + 1).stream())
        .collect(toSet());
  }

  /** The different readings of one level, of which there is at least one. */
  private List<TimeReading> readings(Level level, ListedFile file) {
    NameTimes.Found found = level.found();
    List<TimeReading> readings = found.fault().isPresent() ? List.of() : found.readings();
    Optional<ShardCounters.Counter> counter =
        found.counter().filter(unused -> found.readings().size() <= 1);
    if (counter.isPresent()) {
      readings = counters().readings(counter.get(), readings.stream().findFirst());
    }
    if (readings.isEmpty()) {
      throw VarveException.usage(
          "the path " + file.path() + " has " + found.fault().orElseThrow(),
          "say where its time is with %s, name it with one date such as 2026-01-31, or give this file its time with --as-of"
              .formatted(
                  found
                      .counter()
                      .map(each -> option(each.day().above(below(level, file))))
                      .orElse(syntax.of(Option.TIME_PATTERN))));
    }
    Set<Time> seen = new HashSet<>();
    return readings.stream()
        .filter(reading -> counter.isPresent() || seen.add(reading.time()))
        .map(reading -> reading.above(below(level, file)))
        .toList();
  }

  private static int below(Level level, ListedFile file) {
    return file.names().size() - 1 - level.last();
  }

  private ShardCounters counters() {
    if (counters == null) {
      counters =
          new ShardCounters(
              neighbours
                  .get()
                  .flatMap(file -> levels(file).stream().limit(1))
                  .flatMap(level -> level.found().counter().stream()));
    }
    return counters;
  }

  private VarveException twoReadings(
      VarveException.Kind kind, ListedFile file, List<TimeReading> readings) {
    Problem problem =
        new Problem(
            "the path %s can be read in several ways: %s"
                .formatted(
                    file.path(),
                    readings.stream()
                        .map(reading -> "'" + reading.time() + "'")
                        .collect(joining(" or "))),
            "say which: "
                + readings.stream().map(this::option).collect(joining(" or "))
                + "; or give this file its time with --as-of");
    return new VarveException(kind, List.of(problem), null);
  }

  private String option(TimeReading reading) {
    return syntax.quoted(Option.TIME_PATTERN, reading.pattern());
  }

  private static List<Level> levels(ListedFile file) {
    return levels(file.names(), file.top());
  }

  /** The names that say something of a time, from the file's own up to the top one. */
  private static List<Level> levels(List<String> names, int top) {
    List<Level> levels = new ArrayList<>();
    for (int last = names.size() - 1; last >= top; ) {
      Level level = level(names, last);
      if (!level.found().isEmpty()) {
        levels.add(level);
      }
      last = level.first() - 1;
    }
    return levels;
  }

  private static Level level(List<String> names, int last) {
    String name = names.get(last);
    Matcher number = TWO_DIGITS.matcher(name);
    boolean file = last == names.size() - 1;
    if (!file || number.matches()) {
      String path = "/" + String.join("/", names.subList(0, last + 1));
      Matcher spread =
          SPREAD.matcher(path).region(0, path.length() - (file ? name.length() - 2 : 0));
      // 2026/01/31.csv is a day, but 2026/01/31/00.csv is one part of that day.
      if (spread.find() && !(file && spread.group("hour") != null)) {
        int folders = (int) spread.group().chars().filter(c -> c == '/').count();
        return new Level(last + 1 - folders, last, gathered(spread, path));
      }
    }
    return new Level(last, last, NameTimes.in(name));
  }

  private static NameTimes.Found gathered(Matcher spread, String path) {
    NameTimes.Found found =
        NameTimes.in(
            spread.group("year")
                + part("-", spread.group("month"))
                + part("-", spread.group("day"))
                + part("T", spread.group("hour")));
    String pattern =
        new PatternSuggestion(path, spread.start() + 1)
            .with(spread, "year", "yyyy")
            .withPart(spread, "month", "M")
            .withPart(spread, "day", "d")
            .withPart(spread, "hour", "H")
            .text();
    return new NameTimes.Found(
        found.readings().stream()
            .map(each -> new TimeReading(each.time(), each.unit(), each.day(), pattern))
            .toList(),
        Optional.empty(),
        found.fault());
  }

  private static String part(String separator, @Nullable String digits) {
    return digits == null ? "" : separator + (digits.length() == 1 ? "0" : "") + digits;
  }
}
