package io.varve.cli;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Status;
import io.varve.Type;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "List the lake's tables, and say which are stale and why.",
    footer = {"%nExample:", "  varve status"})
final class StatusVerb implements Verb {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", Type.STRING),
          new Column("kind", Type.STRING),
          new Column("version", Type.BIGINT),
          new Column("status", Type.STRING),
          new Column("reason", Type.STRING));

  @Override
  public int run(Lake lake, Output output) throws IOException {
    output.rows(COLUMNS, lake.status().stream().map(StatusVerb::row).toList());
    return 0;
  }

  private static Row row(Status status) {
    String kind = status.kind().name().toLowerCase(Locale.ROOT);
    return Row.of(
        COLUMNS,
        status.name(),
        kind,
        status.version(),
        status.stale() ? "stale" : "current",
        status.reason());
  }
}
