package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs one command line after another in one JVM, since starting a JVM takes longer than any of the
 * manual's commands. It talks to {@link #CLIENT} through two named pipes.
 */
public final class CommandServer {
  /** A script that stands in for the launcher. It must lie in the folder of the pipes. */
  public static final String CLIENT =
      """
      #!/usr/bin/env bash
      here=$(dirname "$(readlink -f "$0")")
      cat >"$here/input"
      printf '%s\\0' "$@" >"$here/request"
      { read -r code; cat; } <"$here/reply"
      exit "$code"
      """;

  private CommandServer() {}

  /** Serves the pipes {@code request} and {@code reply} in the given folder until it is killed. */
  public static void main(String[] args) throws IOException {
    Path pipes = Path.of(args[0]);
    while (true) {
      String[] words = Files.readString(pipes.resolve("request")).split("\0");
      System.setIn(new ByteArrayInputStream(Files.readAllBytes(pipes.resolve("input"))));
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      Console console =
          new Console(
              new OutputStreamWriter(printed, UTF_8), new PrintStream(printed, true, UTF_8), false);
      int code = Main.run(words, console);
      Files.writeString(pipes.resolve("reply"), code + "\n" + printed.toString(UTF_8));
    }
  }
}
