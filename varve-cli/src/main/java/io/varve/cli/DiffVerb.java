package io.varve.cli;

import io.varve.History;
import io.varve.Lake;
import io.varve.Rows;
import io.varve.Time;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Print what changed in a history between two times.",
    footer = {"%nExample:", "  varve diff loans 2026-03-31 2026-04-30"})
@SuppressWarnings("NullAway.Init")
final class DiffVerb implements Verb {
  @Parameters(index = "0", paramLabel = "NAME", description = "The history.")
  private String name;

  @Parameters(index = "1", paramLabel = "TIME1", description = "Before.")
  private Time from;

  @Parameters(index = "2", paramLabel = "TIME2", description = "After.")
  private Time to;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    History history = lake.history(name);
    try (Rows diff = history.diff(from, to)) {
      if (output.isForPeople()) {
        KeyChanges changes = new KeyChanges(diff, history.key());
        output.rows(changes.columns(), changes);
      } else {
        output.rows(diff.columns(), diff);
      }
    }
    return 0;
  }
}
