package io.varve.files;

import io.varve.Time;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The time that a file's path gives it. */
public final class FileTimes {
  /** A date spread over folders: 2026/01/31, year=2026/month=01/day=31/hour=09, 2026-01/31. */
  private static final Pattern SPREAD =
      Pattern.compile(
          "/(?:\\w+=)?(?<year>(?:19|20)\\d\\d)(?:/(?:month=)?|-)(?<month>\\d\\d?)"
              + "(?:(?:/(?:day=)?|-)(?<day>\\d\\d?)(?:/(?:hour=)?(?<hour>\\d\\d?))?)?$",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern TWO_DIGITS = Pattern.compile("(\\d\\d)\\.\\D*");

  private FileTimes() {}

  /**
   * The time in the file's name, else in its nearest folder that has one.
   *
   * @param root the path that the user gave, and the last folder to look at; for the file itself,
   *     that is its own folder
   * @throws VarveException if a name has two times, an ambiguous one or an impossible one
   */
  public static Optional<Time> of(Path file, Path root) {
    Path path = file.toAbsolutePath().normalize();
    Path top = root.toAbsolutePath().normalize();
    int last = top.equals(path) ? path.getNameCount() - 1 : top.getNameCount();
    List<String> names = new ArrayList<>();
    path.forEach(name -> names.add(name.toString()));

    Optional<Time> time = inFileName(names, file);
    for (int depth = names.size() - 1; time.isEmpty() && depth >= Math.max(last, 1); depth--) {
      Matcher spread = SPREAD.matcher(joined(names, depth));
      time = NameTimes.in(spread.find() ? gathered(spread) : names.get(depth - 1), file);
    }
    return time;
  }

  private static Optional<Time> inFileName(List<String> names, Path file) {
    String name = names.get(names.size() - 1);
    Matcher number = TWO_DIGITS.matcher(name);
    if (number.matches()) {
      // 2026/01/31.csv is a day, but 2026/01/31/00.csv is one part of that day.
      Matcher spread = SPREAD.matcher(joined(names, names.size() - 1) + "/" + number.group(1));
      if (spread.find() && spread.group("hour") == null) {
        return NameTimes.in(gathered(spread), file);
      }
    }
    return NameTimes.in(name, file);
  }

  private static String joined(List<String> names, int depth) {
    return "/" + String.join("/", names.subList(0, depth));
  }

  private static String gathered(Matcher spread) {
    return spread.group("year")
        + part("-", spread.group("month"))
        + part("-", spread.group("day"))
        + part("T", spread.group("hour"));
  }

  private static String part(String separator, @Nullable String digits) {
    return digits == null ? "" : separator + (digits.length() == 1 ? "0" : "") + digits;
  }
}
