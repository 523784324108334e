package io.varve.cli;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "vacuum",
    description =
        "Delete expired files and log entries, but none that a view or history has yet to read.",
    footer = {"%nExamples:", "  varve vacuum --dry-run", "  varve vacuum --retain 48h"})
final class VacuumVerb implements Verb {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", Type.STRING),
          new Column("files", Type.BIGINT),
          new Column("log_files", Type.BIGINT),
          new Column("bytes", Type.BIGINT));

  @Option(
      names = "--retain",
      paramLabel = "DURATION",
      description =
          "How long to keep files that were replaced (default: as each table says, else 7d).")
  private Optional<Duration> retain = Optional.empty();

  @Option(names = "--dry-run", description = "Say what would go, and delete nothing.")
  private boolean dryRun;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    output.rows(
        COLUMNS,
        lake.vacuum(retain, dryRun).stream()
            .map(each -> Row.of(COLUMNS, each.name(), each.files(), each.logFiles(), each.bytes()))
            .toList());
    return 0;
  }
}
