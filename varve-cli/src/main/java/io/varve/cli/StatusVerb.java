package io.varve.cli;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Problem;
import io.varve.Row;
import io.varve.Status;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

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

  @Option(names = "--check", description = "Exit 1 if anything is stale, has failed or is overdue.")
  private boolean check;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    List<Status> all = lake.status();
    output.rows(COLUMNS, all.stream().map(this::row).toList());
    List<Problem> alerts =
        all.stream()
            .filter(status -> check && status.alert() != Status.Alert.NONE)
            .map(StatusVerb::problem)
            .toList();
    output.console().report(alerts);
    return alerts.isEmpty() ? 0 : VarveException.Kind.DATA.exitCode();
  }

  private static Problem problem(Status status) {
    return switch (status.alert()) {
      case FAILED ->
          new Problem(
              status.name() + " has failed: " + status.failure().get(0).fact(),
              status.failure().get(0).next());
      case OVERDUE ->
          new Problem(status.name() + " is overdue", "see why its source delivers nothing");
      case STALE, NONE -> new Problem(status.name() + " is stale", "varve refresh");
    };
  }

  private Row row(Status status) {
    String state =
        !check
            ? (status.stale() ? "stale" : "current")
            : status.alert() == Status.Alert.NONE
                ? "current"
                : status.alert().name().toLowerCase(Locale.ROOT);
    String failure =
        status.failure().stream()
            .findFirst()
            .map(problem -> "; its last refresh failed: " + problem.fact())
            .orElse("");
    return Row.of(
        COLUMNS,
        status.name(),
        status.kind().name().toLowerCase(Locale.ROOT),
        status.version(),
        state,
        status.reason() + failure);
  }
}
