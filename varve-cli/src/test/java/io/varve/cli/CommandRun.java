package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.util.List;

/** What a command exited with, and what it said on stderr. */
public record CommandRun(int code, String err) {
  /** Runs the command line in this process. */
  public static CommandRun of(List<String> words) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code =
        Main.run(
            words.toArray(String[]::new),
            new Console(Writer.nullWriter(), new PrintStream(err, true, UTF_8), false));
    return new CommandRun(code, err.toString(UTF_8));
  }
}
