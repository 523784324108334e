package io.varve.cli;

import io.varve.Lake;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "changes",
    description = "Print the Z-set that takes any Delta table from one version to another.",
    footer = {"%nExample:", "  varve changes orders --from 3 --to 7"})
@SuppressWarnings("NullAway.Init")
final class ChangesVerb implements Verb {
  @Parameters(paramLabel = "NAME", description = "The table.")
  private String name;

  @Option(names = "--from", required = true, paramLabel = "VERSION", description = "Before.")
  private long from;

  @Option(names = "--to", required = true, paramLabel = "VERSION", description = "After.")
  private long to;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    output.rows(lake.streamChanges(name, from, to));
    return 0;
  }
}
