package io.varve.cli;

import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.cli.report.Report;
import java.io.IOException;
import java.nio.file.Files;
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
    String file = varve.file().orElse("report.html");
    Location place = Location.of(file);
    if (!file.matches("(?is).*\\.html?")) {
      throw VarveException.usage(
          "the report is a page, and " + file + " is not named like one",
          "give --output a name that ends in .html");
    } else if (place.isLocal() && !Files.isDirectory(place.parent().toPath())) {
      throw VarveException.usage("there is no folder for " + file, "make it, or give another path");
    }
    List<Status> tables = lake.status();
    if (tables.isEmpty()) {
      throw VarveException.usage(
          "the lake has no tables to report on", "check --lake, or start with varve track");
    }
    Export.text(Report.of(lake, tables), place);
    if (output.isForPeople()) {
      output.line("wrote " + file);
    }
    return 0;
  }
}
