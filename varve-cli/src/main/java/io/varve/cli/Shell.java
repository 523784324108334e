package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Lake;
import io.varve.Row;
import io.varve.Sql;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * Reads statements at a terminal, with history and completion. An error ends only its statement.
 */
final class Shell {
  private static final Pattern QUIT = Pattern.compile("(?i)\\s*(\\\\q|quit|exit)\\s*;?\\s*");
  private static final String KEYWORDS =
      "ALTER AS BETWEEN CASE COPY CREATE DELETE DESCRIBE DISTINCT DROP EXCEPT EXISTS FROM GROUP HAVING INSERT INTERSECT INTO JOIN LEFT LIMIT "
          + "MATERIALIZED OPTIMIZE ORDER OVERWRITE PARTITION PARTITIONED QUALIFY REFRESH REPLACE SCHEMA SELECT SHOW TABLE TABLES TBLPROPERTIES UNION UPDATE "
          + "VACUUM VALUES VERSION VIEW WHERE WITH";

  private final Lake lake;
  private final Output output;

  Shell(Lake lake, Output output) {
    this.lake = lake;
    this.output = output;
  }

  void run() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().encoding(UTF_8).build()) {
      run(terminal, Path.of(System.getProperty("user.home"), ".varve_history"));
    }
  }

  void run(Terminal terminal, Path history) throws IOException {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new Statements())
            .completer(
                (unused, line, found) ->
                    words(line.line()).forEach(word -> found.add(new Candidate(word))))
            .variable(LineReader.HISTORY_FILE, history)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "varve-# ")
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
    terminal
        .writer()
        .println("End a statement with a semicolon. Tab completes, and Ctrl-D or \\q leaves.");
    for (String text = read(reader); !QUIT.matcher(text).matches(); text = read(reader)) {
      try {
        lake.sql(text, output::result);
      } catch (VarveException e) {
        output.console().fail(e);
      }
    }
    reader.getHistory().save();
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("varve=# ");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return "quit";
    }
  }

  /** Keywords, functions, tables, and the columns of the tables that the text names. */
  private Set<String> words(String text) {
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    try {
      for (Row table : lake.sql("SHOW TABLES")) {
        String name = String.valueOf(table.get(0));
        words.add(name);
        if (text.toLowerCase(Locale.ROOT).contains(name)) {
          lake.sql("DESCRIBE `" + name.replace(".", "`.`") + "`")
              .forEach(column -> words.add(String.valueOf(column.get(0))));
        }
      }
    } catch (VarveException unreadable) {
      // The statement itself will say what is wrong with the table.
    }
    words.addAll(List.of(KEYWORDS.split(" ", -1)));
    words.addAll(Sql.functions());
    return words;
  }

  /** Goes on reading lines until a statement ends. */
  private static final class Statements extends DefaultParser {
    Statements() {
      setEscapeChars(null);
      setQuoteChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context != ParseContext.COMPLETE
          && !QUIT.matcher(line).matches()
          && !Sql.isComplete(line)) {
        throw new EOFError(-1, -1, "the statement has not ended", ";");
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence text, int position) {
      char c = text.charAt(position);
      return !Character.isLetterOrDigit(c) && c != '_' && c != '.';
    }
  }
}
