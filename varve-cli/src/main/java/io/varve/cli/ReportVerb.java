package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Lake;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.cli.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "report",
    description = "Write the lake's lineage, refreshes, rejects and histories as one HTML page.",
    footer = {"%nExamples:", "  varve report", "  varve report --output month-end.html"})
@SuppressWarnings("NullAway.Init")
final class ReportVerb implements Verb {
  @ParentCommand private Varve varve;

  @Override
  public boolean givesRows() {
    return false;
  }

  @Override
  public int run(Lake lake, Output output) throws IOException {
    Path file = varve.file().orElse(Path.of("report.html"));
    if (!file.toString().matches("(?is).*\\.html?")) {
      throw VarveException.usage(
          "the report is a page, and " + file + " is not named like one",
          "give --output a name that ends in .html");
    } else if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw VarveException.usage("there is no folder for " + file, "make it, or give another path");
    }
    List<Status> tables = lake.status();
    if (tables.isEmpty()) {
      throw VarveException.usage(
          "the lake has no tables to report on", "check --lake, or start with varve track");
    }
    Files.write(file, Report.of(lake, tables).getBytes(UTF_8));
    if (output.isForPeople()) {
      output.line("wrote " + file);
    }
    return 0;
  }
}
