package io.varve.cli;

import io.varve.Column;
import io.varve.Deployment;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Make the lake match the definitions in a folder's .sql files.",
    footer = {
      "%nExamples:",
      "  varve apply models --dry-run",
      "  varve apply models --var landing=/data/in --prune"
    })
@SuppressWarnings("NullAway.Init")
final class ApplyVerb implements Verb {
  private static final List<Column> COLUMNS =
      Stream.of("name", "kind", "action", "reason")
          .map(name -> new Column(name, Type.STRING))
          .toList();

  @Parameters(paramLabel = "FOLDER", description = "Its files may come in any order.")
  private String folder;

  @Option(
      names = "--var",
      paramLabel = "NAME=TEXT",
      description = "The text for each $${NAME} in the files.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--prune",
      description = "Drop the views that are not defined. It never drops a history or a table.")
  private boolean prune;

  @Option(names = "--dry-run", description = "Say what would be done, and write nothing.")
  private boolean dryRun;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    output.rows(
        COLUMNS,
        lake.deploy(new Deployment(Location.of(folder), variables, prune, dryRun)).stream()
            .map(
                step ->
                    Row.of(
                        COLUMNS,
                        step.name(),
                        step.kind(),
                        step.action().name().toLowerCase(Locale.ROOT),
                        step.reason()))
            .toList());
    return 0;
  }
}
