package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.Lake;
import io.varve.Problem;
import io.varve.Time;
import io.varve.VarveException;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.ServiceConfigurationError;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command, runs it, and turns its failure into a message and an exit code. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Writer out =
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.exit(run(args, new Console(out, err, Boolean.getBoolean("varve.terminal"))));
  }

  static int run(String[] args, Console console) {
    return guarded(() -> execute(args, console), console);
  }

  interface Work {
    /** Returns the exit code. */
    int run() throws IOException;
  }

  /** Does some work, and reports its failure. */
  static int guarded(Work work, Console console) {
    try (console) {
      int code = work.run();
      console.out().flush();
      return code;
    } catch (VarveException e) {
      return console.fail(e);
    } catch (IOException e) {
      return failWriting(e, console);
    } catch (UncheckedIOException e) {
      return failWriting(requireNonNull(e.getCause()), console);
    } catch (OutOfMemoryError e) {
      return console.fail(
          new VarveException(
              VarveException.Kind.RETRY,
              List.of(
                  new Problem("Java ran out of memory", "give it more: VARVE_JAVA_OPTS=-Xmx4g")),
              e));
    } catch (RuntimeException
        | LinkageError
        | ServiceConfigurationError
        | AssertionError
        | StackOverflowError e) {
      return console.fail(VarveException.bug(e.toString(), e));
    }
  }

  static CommandLine.ParseResult parse(Varve varve, Console console, String[] args) {
    try {
      return new CommandLine(varve)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExpandAtFiles(false)
          .registerConverter(Time.class, Time::parse)
          .registerConverter(Duration.class, Durations::parse)
          .setOut(new PrintWriter(console.out()))
          .parseArgs(args);
    } catch (ParameterException e) {
      throw misused(e);
    }
  }

  static Verb verb(CommandLine.ParseResult parsed) {
    if (!parsed.hasSubcommand()) {
      throw VarveException.usage(
          "no command was given", "varve --help lists them; start with varve track");
    }
    return parsed.subcommand().commandSpec().commandLine().getCommand();
  }

  private static int execute(String[] args, Console console) throws IOException {
    Varve varve = new Varve(console);
    CommandLine.ParseResult parsed = parse(varve, console, args);
    if (CommandLine.printHelpIfRequested(parsed)) {
      return 0;
    }
    Verb verb = verb(parsed);
    Output output = varve.outputOf(verb);
    try (Lake lake = varve.openLake(verb)) {
      int code = verb.run(lake, output);
      output.finish();
      return code;
    }
  }

  private static VarveException misused(ParameterException e) {
    if (e.getCause() instanceof VarveException refused) {
      return refused;
    }
    List<String> near =
        e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
    String help = e.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    return VarveException.usage(
        String.valueOf(e.getMessage()),
        near.isEmpty()
            ? "see " + help
            : "did you mean " + String.join(" or ", near) + "? See " + help);
  }

  private static int failWriting(IOException e, Console console) {
    // The reader has what it wanted, as in `varve show h | head`.
    return "Broken pipe".equals(e.getMessage())
        ? 0
        : console.fail(
            new VarveException(
                VarveException.Kind.RETRY,
                List.of(
                    new Problem(
                        "cannot write the result: " + e,
                        "send it elsewhere; statements that have run stay committed")),
                e));
  }
}
