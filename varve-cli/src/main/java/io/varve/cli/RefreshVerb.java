package io.varve.cli;

import io.varve.Lake;
import io.varve.RefreshOption;
import io.varve.VarveException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

  @Override
  public int run(Lake lake, Output output) throws IOException {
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
