package io.varve.files;

import io.varve.Problem;
import io.varve.VarveException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a text file's table starts: the first line that holds every required column.
 *
 * @param number the line's, from 1
 * @param offset how many characters come before it
 */
record HeaderLine(long number, int offset, char separator, Naming naming) {
  static final int MAX_LINES = 100;
  static final int MAX_CHARACTERS = 500_000;

  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
  private static final Pattern STATED = Pattern.compile("\"?sep=(.)", Pattern.CASE_INSENSITIVE);

  static HeaderLine find(TextSource source, ReadOptions options, List<String> required) {
    try {
      String head = head(source);
      List<HeaderLine> seen = new ArrayList<>();
      HeaderLine header = search(head, separators(source.path(), head), options, required, seen);
      // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each Latin letter.
      if (header == null
          ? head.contains("\0")
          : String.join("", header.naming.headers()).contains("\0")) {
        throw source.notText("");
      } else if (header == null && seen.isEmpty()) {
        throw noHeader(source.path(), head);
      }
      HeaderLine best = header == null ? likeliest(seen, required) : header;
      List<Problem> problems = best.naming.problems(source.path(), required);
      if (!problems.isEmpty()) {
        throw new VarveException(VarveException.Kind.DATA, problems, null);
      }
      return best;
    } catch (IOException e) {
      throw source.failure(e);
    }
  }

  /** The whole lines at the start of the file. */
  private static String head(TextSource source) throws IOException {
    char[] buffer = new char[MAX_CHARACTERS];
    try (Reader text = source.open()) {
      String head = new String(buffer, 0, IOUtils.read(text, buffer));
      if (head.length() < MAX_CHARACTERS) {
        return head;
      }
      int end = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
      if (end < 0) {
        throw VarveException.data(
            String.format(
                Locale.ROOT,
                "%s line 1 is longer than %,d characters",
                source.path(),
                MAX_CHARACTERS),
            "check that it is separated text with a header line");
      }
      return head.substring(0, end + 1);
    }
  }

  /** The likeliest first, which is the one that a file of one column gets. */
  private static String separators(Path file, String head) {
    Matcher stated = STATED.matcher(head);
    String usual = FileKind.of(file) == FileKind.TSV ? "\t,;|" : ",;\t|";
    return stated.lookingAt() && usual.contains(stated.group(1)) ? stated.group(1) + usual : usual;
  }

  /** Each line is parsed afresh, so that a stray quote in a title cannot hide the header. */
  private static @Nullable HeaderLine search(
      String head,
      String separators,
      ReadOptions options,
      List<String> required,
      List<HeaderLine> seen)
      throws IOException {
    HeaderLine lone = null;
    Matcher end = LINE_END.matcher(head);
    int offset = 0;
    for (int number = 1; number <= MAX_LINES && offset < head.length(); number++) {
      if (number > 1 || !STATED.matcher(head).lookingAt()) {
        List<HeaderLine> readings = readings(head, number, offset, separators, options);
        seen.addAll(readings);
        for (HeaderLine reading : readings) {
          if (reading.found(required) == required.size()) {
            // A title may be just the key's name, so one name alone is a header only if no more
            // follow.
            if (required.isEmpty() || reading.naming.names().size() > 1) {
              return reading;
            }
            lone = lone == null ? reading : lone;
          }
        }
      }
      offset = end.find() ? end.end() : head.length();
    }
    return lone;
  }

  /** A line under each separator that can split it, those with most fields first. */
  private static List<HeaderLine> readings(
      String head, int number, int offset, String separators, ReadOptions options)
      throws IOException {
    List<HeaderLine> readings = new ArrayList<>();
    for (int i = 0; i < separators.length(); i++) {
      Reader text = new StringReader(head);
      IOUtils.skipFully(text, offset);
      try {
        Line line = new Lines(text, separators.charAt(i), true, number).next();
        Naming naming = new Naming(line == null ? List.of() : line.texts(), options);
        if (naming.width() > 0) {
          readings.add(new HeaderLine(number, offset, separators.charAt(i), naming));
        }
      } catch (Lines.Broken e) {
        if (e.fault.equals(Lines.TOO_WIDE)) {
          throw e;
        }
        // Quotes that make no sense under this separator may under another.
      }
    }
    readings.sort(Comparator.comparingInt(line -> -line.naming.headers().size()));
    return readings;
  }

  private int found(List<String> required) {
    return (int) required.stream().filter(name -> naming.position(name) >= 0).count();
  }

  /** The line that was probably meant as the header, for the message that says what it lacks. */
  private static HeaderLine likeliest(List<HeaderLine> seen, List<String> required) {
    Comparator<HeaderLine> likelihood =
        Comparator.<HeaderLine>comparingInt(line -> line.found(required))
            .thenComparing(line -> line.naming.names().size() > 1)
            .thenComparing(
                line ->
                    line.number <= 10
                        && required.stream()
                            .anyMatch(
                                name ->
                                    ColumnNames.closest(name, line.naming.names()).isPresent()));
    return seen.stream().reduce((a, b) -> likelihood.compare(b, a) > 0 ? b : a).orElseThrow();
  }

  private static VarveException noHeader(Path file, String head) {
    return VarveException.data(
        file
            + (head.isBlank()
                ? " is empty"
                : " has no header in its first " + MAX_LINES + " lines"),
        "export it again with a line of column names, or move it away");
  }
}
