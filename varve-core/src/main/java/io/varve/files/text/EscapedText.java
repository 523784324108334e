package io.varve.files.text;

import io.varve.files.options.Quoting;
import io.varve.files.problems.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/**
 * Gives the CSV parser, which knows no escapes, text that has none: every cell comes out as it is
 * meant, between two of {@link Quoting#NONE}.
 */
final class EscapedText extends Reader {
  private enum Place {
    BEFORE_CELL,
    PLAIN,
    QUOTED,
    AFTER_QUOTE
  }

  private final PushbackReader text;
  private final char separator;
  private final Quoting quoting;
  private final StringBuilder ready = new StringBuilder();
  private Place place = Place.BEFORE_CELL;
  private boolean ended;

  EscapedText(Reader text, char separator, Quoting quoting) {
    this.text = new PushbackReader(new BufferedReader(text));
    this.separator = separator;
    this.quoting = quoting;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    while (!ended && ready.length() < length) {
      take(text.read());
    }
    int count = Math.min(length, ready.length());
    ready.getChars(0, count, buffer, offset);
    ready.delete(0, count);
    return count == 0 && ended ? -1 : count;
  }

  private void take(int c) throws IOException {
    ended = c < 0;
    boolean endsCell = c == separator || c == '\n' || c == '\r';
    if (ended || (endsCell && place != Place.QUOTED)) {
      ready
          .append(place == Place.PLAIN ? String.valueOf(Quoting.NONE) : "")
          .append(ended ? "" : String.valueOf((char) c));
      place = Place.BEFORE_CELL;
    } else if (place == Place.BEFORE_CELL) {
      open((char) c);
    } else if (place == Place.AFTER_QUOTE) {
      // Anything but spaces is a fault, which the parser reports.
      ready.append((char) c);
    } else if (c == quoting.escape()) {
      escaped();
    } else if (c == quoting.quote() && place == Place.QUOTED) {
      place = skip(c) ? Place.QUOTED : Place.AFTER_QUOTE;
      ready.append(place == Place.QUOTED ? (char) c : Quoting.NONE);
    } else {
      ready.append((char) c);
    }
  }

  private void open(char first) throws IOException {
    StringBuilder spaces = new StringBuilder();
    int c = first;
    for (; c == ' ' && spaces.length() < Limits.ROW_CHARACTERS; c = text.read()) {
      spaces.append(' ');
    }
    place = c == quoting.quote() ? Place.QUOTED : Place.PLAIN;
    ready.append(Quoting.NONE);
    if (place == Place.PLAIN) {
      ready.append(spaces);
      take(c);
    }
  }

  /** Spark escapes only within quotes. Database dumps have no quotes, and escape everywhere. */
  private void escaped() throws IOException {
    boolean dump = quoting.quote() == Quoting.NONE;
    String written =
        dump
            ? "" + quoting.escape() + separator + "\n\rtnr"
            : place == Place.QUOTED
                ? "" + quoting.quote() + quoting.escape()
                : "" + quoting.quote();
    String meant = dump ? "" + quoting.escape() + separator + "\n\r\t\n\r" : written;
    for (int i = 0; i < written.length(); i++) {
      if (skip(written.charAt(i))) {
        ready.append(meant.charAt(i)).append(written.charAt(i) == '\r' && skip('\n') ? "\n" : "");
        return;
      }
    }
    ready.append(quoting.escape());
  }

  private boolean skip(int expected) throws IOException {
    int next = text.read();
    if (next != expected && next >= 0) {
      text.unread(next);
    }
    return next == expected;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
