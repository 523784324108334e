package io.varve.cli;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.Verification;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Check the named views and histories, or all, against their invariants and their sources.",
    footer = {"%nExample:", "  varve verify loans"})
final class VerifyVerb implements Verb {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", Type.STRING),
          new Column("result", Type.STRING),
          new Column("checked", Type.STRING));

  @Parameters(paramLabel = "NAME", description = "What to check (default all).")
  private String[] names = {};

  @Override
  public int run(Lake lake, Output output) throws IOException {
    List<Verification> results = lake.verify(names);
    results.forEach(result -> output.console().report(result.problems()));
    output.rows(
        COLUMNS,
        results.stream()
            .map(
                each ->
                    Row.of(COLUMNS, each.name(), each.passed() ? "ok" : "differs", each.checked()))
            .toList());
    return results.stream().allMatch(Verification::passed)
        ? 0
        : VarveException.Kind.DATA.exitCode();
  }
}
