package io.varve.cli;

import io.varve.Lake;
import io.varve.RefreshOption;
import io.varve.VarveException;
import io.varve.Watch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "refresh",
    description = "Bring the named views and histories, or all, and what they read, up to date.",
    footer = {"%nExamples:", "  varve refresh", "  varve refresh loans --dry-run"})
final class RefreshVerb implements Verb {
  @Parameters(paramLabel = "NAME", description = "What to refresh (default all).")
  private List<String> names = new ArrayList<>();

  @Option(names = "--full", description = "Rebuild, even if nothing changed. No history is lost.")
  private boolean full;

  @Option(names = "--dry-run", description = "Say what would be done, and write nothing.")
  private boolean dryRun;

  @Option(names = "--watch", description = "Keep running, and refresh whatever becomes stale.")
  private boolean watch;

  @Option(
      names = "--every",
      paramLabel = "DURATION",
      description = "With --watch, the pause between two looks (default 30s).")
  private Optional<Duration> every = Optional.empty();

  @Option(
      names = "--settle",
      paramLabel = "DURATION",
      description = "With --watch, how long a file must have been left alone (default 2s).")
  private Optional<Duration> settle = Optional.empty();

  @Override
  public int run(Lake lake, Output output) throws IOException {
    if (watch ? full || dryRun || output.isSaved() : every.isPresent() || settle.isPresent()) {
      throw VarveException.usage(
          "--every and --settle go with --watch, and --full, --dry-run and --output do not",
          "see varve refresh --help");
    } else if (watch) {
      return Watching.run(
          lake,
          new Watch(
              names, every.orElse(Duration.ofSeconds(30)), settle.orElse(Duration.ofSeconds(2))),
          output);
    }
    List<RefreshOption> options = new ArrayList<>();
    if (full) {
      options.add(RefreshOption.FULL);
    }
    if (dryRun) {
      options.add(RefreshOption.DRY_RUN);
    }
    Console console = output.console();
    int code = 0;
    try {
      lake.refresh(names, options.toArray(RefreshOption[]::new));
    } catch (VarveException e) {
      if (console.failures().isEmpty()) {
        throw e;
      }
      code = console.fail(e);
    }
    RefreshReport.print(console.refreshes(), dryRun, output);
    RefreshReport.tally(console.refreshes(), console.failures().size(), dryRun, output);
    return code;
  }
}
