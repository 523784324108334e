package io.varve.files.text;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.files.listing.FileKind;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.HeaderSearch;
import io.varve.files.records.Line;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * Where a text file's table starts: the first line that holds every required column.
 *
 * @param number the line's, from 1
 * @param offset how many characters come before it
 */
record HeaderLine(long number, int offset, char separator, HeaderNames naming)
    implements HeaderSearch.Candidate {
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
  private static final Pattern QUOTE_OPENING = Pattern.compile("[,;\t|]\"");
  private static final Pattern STATED = Pattern.compile("\"?sep=(.)", Pattern.CASE_INSENSITIVE);

  static HeaderLine find(TextSource source, List<String> required) {
    return source.read(text -> find(source, head(source.path(), text), required));
  }

  private static HeaderLine find(TextSource source, String head, List<String> required)
      throws IOException {
    HeaderSearch<HeaderLine> search = new HeaderSearch<>(required);
    search(head, separators(source.path(), head), source.options(), search);
    String header = search.found().map(line -> String.join("", line.naming.headers())).orElse(head);
    // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each Latin letter.
    if (header.contains("\0")) {
      throw source.notText("");
    }
    HeaderLine best = search.best().orElseThrow(() -> noHeader(source.path(), head));
    best.naming.require(source.path().toString(), required);
    return best;
  }

  /** The whole lines at the start of the file. */
  private static String head(Location file, Reader text) throws IOException {
    StringWriter start = new StringWriter();
    IOUtils.copyLarge(text, start, 0, Limits.HEAD_CHARACTERS);
    String head = start.toString();
    if (head.length() < Limits.HEAD_CHARACTERS) {
      return head;
    }
    int end = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
    if (end < 0) {
      throw VarveException.data(
          String.format(
              Locale.ROOT, "%s line 1 is longer than %,d characters", file, Limits.HEAD_CHARACTERS),
          "check that it is separated text with a header line");
    }
    return head.substring(0, end + 1);
  }

  /** The likeliest first, which is the one that a file of one column gets. */
  private static String separators(Location file, String head) {
    Matcher stated = STATED.matcher(head);
    String usual =
        FileKind.of(file) == FileKind.TSV
            ? "\t,;|"
            : FileKind.of(file) == FileKind.PSV ? "|,;\t" : ",;\t|";
    return stated.lookingAt() && usual.contains(stated.group(1)) ? stated.group(1) + usual : usual;
  }

  /** Each line is parsed afresh, so that a stray quote in a title cannot hide the header. */
  private static void search(
      String head, String separators, ReadOptions options, HeaderSearch<HeaderLine> search)
      throws IOException {
    Matcher end = LINE_END.matcher(head);
    int offset = 0;
    for (int number = 1; number <= Limits.HEAD_LINES && offset < head.length(); number++) {
      if (number > 1 || !STATED.matcher(head).lookingAt()) {
        for (HeaderLine reading : readings(head, number, offset, separators, options)) {
          if (search.offer(reading)) {
            return;
          }
        }
      }
      offset = end.find() ? end.end() : head.length();
    }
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
        Line line = new Lines(text, separators.charAt(i), options, number, null).next();
        HeaderNames naming = new HeaderNames(line == null ? List.of() : line.texts(), options);
        readings.add(new HeaderLine(number, offset, separators.charAt(i), naming));
      } catch (UnreadableFileException e) {
        if (e.is(Limits.TOO_WIDE)) {
          throw e;
        }
        // Quotes that make no sense under this separator may under another.
      }
    }
    readings.sort(
        Comparator.comparing(HeaderLine::splitsQuotes)
            .thenComparingInt(line -> -line.naming.headers().size()));
    return readings;
  }

  /** Whether a field runs into another separator's quoted cell, as {@code id,"a;b"} does at ;. */
  private boolean splitsQuotes() {
    return naming.headers().stream().anyMatch(header -> QUOTE_OPENING.matcher(header).find());
  }

  private static VarveException noHeader(Location file, String head) {
    return VarveException.data(
        file
            + (head.isBlank()
                ? " is empty"
                : " has no header in its first " + Limits.HEAD_LINES + " lines"),
        "export it again with a line of column names, or move it away");
  }
}
